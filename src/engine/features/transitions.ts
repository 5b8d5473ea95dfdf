import type { Failure } from '../kernel/result.js';
import type { DestinationState, ErrorState, FeatureState, TransitionState } from './states.js';

/** The way from one destination state to its neighbour. Only a download may be left without finishing or failing. */
export interface Leg {
  readonly through: readonly TransitionState[];
  readonly to: DestinationState;
}

type ByState<State extends FeatureState, Value> = Readonly<Partial<Record<State, Value>>>;

const LEGS_UP: ByState<DestinationState, Leg> = {
  Uninstalled: { through: [], to: 'UnknownStatus' },
  Terminal: { through: [], to: 'UnknownStatus' },
  UnknownStatus: { through: ['CheckingStatus'], to: 'StatusKnown' },
  StatusKnown: { through: [], to: 'Installed' },
  Installed: { through: ['Mounting', 'WaitingForDependencies', 'Registering'], to: 'Registered' },
  Registered: { through: ['Loading'], to: 'Loaded' },
  Loaded: { through: ['ActivatingDependencies', 'Activating'], to: 'Active' },
};

const LEGS_DOWN: ByState<DestinationState, Leg> = {
  Active: { through: ['Deactivating', 'DeactivatingDependencies'], to: 'Loaded' },
  Loaded: { through: ['Unloading'], to: 'Registered' },
  Registered: { through: ['Unregistering', 'Unmounting'], to: 'Installed' },
  Installed: { through: ['Releasing'], to: 'StatusKnown' },
  StatusKnown: { through: [], to: 'Terminal' },
  UnknownStatus: { through: [], to: 'Terminal' },
};

const UNINSTALL: Leg = { through: ['Uninstalling'], to: 'Uninstalled' };

const BUNDLE_LEGS_UP: typeof LEGS_UP = {
  ...LEGS_UP,
  StatusKnown: { through: ['Downloading'], to: 'Installed' },
};

const LEGS_TO_UNINSTALLED: typeof LEGS_DOWN = {
  ...LEGS_DOWN,
  StatusKnown: UNINSTALL,
  UnknownStatus: UNINSTALL,
  Terminal: UNINSTALL,
};

export function legUp(from: DestinationState, isBundle: boolean): Leg | undefined {
  return (isBundle ? BUNDLE_LEGS_UP : LEGS_UP)[from];
}

/** The ladder forks at the bottom. A feature of the project has nothing to uninstall, and passes through. */
export function legDown(from: DestinationState, aim: DestinationState): Leg | undefined {
  return (aim === 'Uninstalled' ? LEGS_TO_UNINSTALLED : LEGS_DOWN)[from];
}

/** What a host reports for a download that it stopped on purpose. The machine turns back with no error. */
export const ABANDONED: Failure = { code: 'abandoned', message: 'The download is no longer wanted.' };

/** The code of a download that could not begin. */
export const BUNDLE_UNAVAILABLE = 'bundle_unavailable';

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

const DOWNLOAD_SETBACK: Setback = {
  restsIn: 'ErrorManagingData',
  retryFrom: 'Downloading',
  backOutThrough: [],
};

/** Teardown always goes on. The one step down that can fail is the last, which deletes a bundle's files. */
const WORK_SETBACKS: ByState<FeatureState, Setback> = {
  CheckingStatus: { restsIn: 'ErrorCheckingStatus', retryFrom: 'CheckingStatus', backOutThrough: [] },
  Downloading: DOWNLOAD_SETBACK,
  Mounting: { restsIn: 'ErrorMounting', retryFrom: 'Mounting', backOutThrough: ['Unmounting'] },
  Registering: {
    restsIn: 'ErrorRegistering',
    retryFrom: 'Registering',
    backOutThrough: ['Unregistering', 'Unmounting'],
  },
  Loading: { restsIn: 'ErrorLoading', retryFrom: 'Loading', backOutThrough: ['Unloading'] },
  Activating: ACTIVATION_SETBACK,
  Active: ACTIVATION_SETBACK,
  Uninstalling: { restsIn: 'ErrorUninstalling', retryFrom: 'Uninstalling', backOutThrough: [] },
};

export function setbackOf(state: FeatureState, { code }: Failure): Setback | undefined {
  const isUnavailable = state === 'Downloading' && code === BUNDLE_UNAVAILABLE;
  return isUnavailable ? { ...DOWNLOAD_SETBACK, restsIn: 'ErrorUnavailable' } : WORK_SETBACKS[state];
}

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
  'Downloading',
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
  'Uninstalling',
] as const satisfies readonly FeatureState[];

export type WorkingState = (typeof WORKING_STATES)[number];

export function hasWork(state: FeatureState): state is WorkingState {
  return (WORKING_STATES as readonly FeatureState[]).includes(state);
}
