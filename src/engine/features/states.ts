/** The states in which a machine may rest, lowest first. */
export const DESTINATION_STATES = [
  'Uninstalled',
  'Terminal',
  'UnknownStatus',
  'StatusKnown',
  'Installed',
  'Registered',
  'Loaded',
  'Active',
] as const;

export const TRANSITION_STATES = [
  'CheckingStatus',
  'Downloading',
  'Mounting',
  'WaitingForDependencies',
  'Registering',
  'Loading',
  'ActivatingDependencies',
  'Activating',
  'Deactivating',
  'DeactivatingDependencies',
  'Unloading',
  'Unregistering',
  'Unmounting',
  'Releasing',
  'Uninstalling',
] as const;

export const ERROR_STATES = [
  'ErrorCheckingStatus',
  'ErrorUnavailable',
  'ErrorManagingData',
  'ErrorMounting',
  'ErrorWaitingForDependencies',
  'ErrorRegistering',
  'ErrorLoading',
  'ErrorActivatingDependencies',
  'ErrorActivating',
  'ErrorUninstalling',
] as const;

export const FEATURE_STATES = [...DESTINATION_STATES, ...TRANSITION_STATES, ...ERROR_STATES] as const;

/** The states that a descriptor or a `target-state` request may name. */
export const BUILT_IN_STATES = ['Installed', 'Registered', 'Loaded', 'Active'] as const;

export type DestinationState = (typeof DESTINATION_STATES)[number];
export type TransitionState = (typeof TRANSITION_STATES)[number];
export type ErrorState = (typeof ERROR_STATES)[number];
export type FeatureState = (typeof FEATURE_STATES)[number];
export type BuiltInState = (typeof BUILT_IN_STATES)[number];

const RANKS: ReadonlyMap<FeatureState, number> = new Map(
  DESTINATION_STATES.map((state, rank) => [state, rank]),
);

export function isDestination(state: FeatureState): state is DestinationState {
  return RANKS.has(state);
}

export function isAbove(state: DestinationState, other: DestinationState): boolean {
  return (RANKS.get(state) ?? 0) > (RANKS.get(other) ?? 0);
}

export function higherOf(first: DestinationState, second: DestinationState): DestinationState {
  return isAbove(second, first) ? second : first;
}

export function lowerOf(first: DestinationState, second: DestinationState): DestinationState {
  return isAbove(first, second) ? second : first;
}
