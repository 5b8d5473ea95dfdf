import type { DestinationState, ErrorState, FeatureState, TransitionState } from './states.js';

/** The way from one destination state to its neighbour. A machine that starts a leg finishes it or fails. */
export interface Leg {
  readonly through: readonly TransitionState[];
  readonly to: DestinationState;
}

type ByState<State extends FeatureState, Value> = Readonly<Partial<Record<State, Value>>>;

export const LEGS_UP: ByState<DestinationState, Leg> = {
  Uninstalled: { through: [], to: 'UnknownStatus' },
  Terminal: { through: [], to: 'UnknownStatus' },
  UnknownStatus: { through: ['CheckingStatus'], to: 'StatusKnown' },
  StatusKnown: { through: [], to: 'Installed' },
  Installed: { through: ['Mounting', 'WaitingForDependencies', 'Registering'], to: 'Registered' },
  Registered: { through: ['Loading'], to: 'Loaded' },
  Loaded: { through: ['ActivatingDependencies', 'Activating'], to: 'Active' },
};

export const LEGS_DOWN: ByState<DestinationState, Leg> = {
  Active: { through: ['Deactivating', 'DeactivatingDependencies'], to: 'Loaded' },
  Loaded: { through: ['Unloading'], to: 'Registered' },
  Registered: { through: ['Unregistering', 'Unmounting'], to: 'Installed' },
  Installed: { through: ['Releasing'], to: 'StatusKnown' },
  StatusKnown: { through: [], to: 'Terminal' },
  UnknownStatus: { through: [], to: 'Terminal' },
};

/** How a step can fail: where the machine then rests, where a retry starts, and how it backs out. */
export interface Setback {
  readonly restsIn: ErrorState;
  readonly retryFrom: TransitionState;
  readonly backOutThrough: readonly TransitionState[];
}

const ACTIVATION_SETBACK: Setback = {
  restsIn: 'ErrorActivating',
  retryFrom: 'Activating',
  backOutThrough: ['DeactivatingDependencies'],
};

/** Only steps on the way up can fail; teardown always goes on. */
export const WORK_SETBACKS: ByState<FeatureState, Setback> = {
  CheckingStatus: { restsIn: 'ErrorCheckingStatus', retryFrom: 'CheckingStatus', backOutThrough: [] },
  Mounting: { restsIn: 'ErrorMounting', retryFrom: 'Mounting', backOutThrough: ['Unmounting'] },
  Registering: {
    restsIn: 'ErrorRegistering',
    retryFrom: 'Registering',
    backOutThrough: ['Unregistering', 'Unmounting'],
  },
  Loading: { restsIn: 'ErrorLoading', retryFrom: 'Loading', backOutThrough: ['Unloading'] },
  Activating: ACTIVATION_SETBACK,
  Active: ACTIVATION_SETBACK,
};

/** The steps that start only once the dependencies have risen, and what happens when one cannot. */
export const DEPENDENCY_SETBACKS: ByState<FeatureState, Setback> = {
  Registering: {
    restsIn: 'ErrorWaitingForDependencies',
    retryFrom: 'WaitingForDependencies',
    backOutThrough: ['Unmounting'],
  },
  Loading: { restsIn: 'ErrorWaitingForDependencies', retryFrom: 'Loading', backOutThrough: [] },
  Activating: {
    restsIn: 'ErrorActivatingDependencies',
    retryFrom: 'ActivatingDependencies',
    backOutThrough: ['DeactivatingDependencies'],
  },
};

/** The states in which a machine waits until its host reports that the work is done. */
export const WORKING_STATES = [
  'CheckingStatus',
  'Mounting',
  'Registering',
  'Loading',
  'Activating',
  'Active',
  'Deactivating',
  'Unloading',
  'Unregistering',
  'Releasing',
  'Terminal',
] as const satisfies readonly FeatureState[];

export type WorkingState = (typeof WORKING_STATES)[number];

export function hasWork(state: FeatureState): state is WorkingState {
  return (WORKING_STATES as readonly FeatureState[]).includes(state);
}
