import type { Feature } from '../../client/index.js';
import type { State } from '../targets/states.js';

interface Rung {
  readonly state: Feature['targetState'];
  /** The steps that lead to it from the rung below, and those that lead back. */
  readonly up: readonly State[];
  readonly down: readonly State[];
}

export const RUNGS: readonly Rung[] = [
  { state: 'StatusKnown', up: ['CheckingStatus'], down: ['Uninstalling'] },
  { state: 'Installed', up: ['Downloading'], down: ['Releasing'] },
  {
    state: 'Registered',
    up: ['Mounting', 'WaitingForDependencies', 'Registering'],
    down: ['Unregistering', 'Unmounting'],
  },
  { state: 'Loaded', up: ['Loading'], down: ['Unloading'] },
  {
    state: 'Active',
    up: ['ActivatingDependencies', 'Activating'],
    down: ['Deactivating', 'DeactivatingDependencies'],
  },
];

export interface Position {
  /** How many rungs it has reached. */
  readonly reached: number;
  /** The step that it is taking, or that failed. It belongs to the first rung that is not reached. */
  readonly step: State | undefined;
}

export function positionOf(state: State): Position {
  const isDownloadError = state === 'ErrorManagingData' || state === 'ErrorUnavailable';
  const step = isDownloadError ? 'Downloading' : (state.replace(/^Error/, '') as State);
  const between = RUNGS.findIndex(({ up, down }) => up.includes(step) || down.includes(step));
  if (between >= 0) return { reached: between, step };
  return { reached: RUNGS.findIndex((rung) => rung.state === state) + 1, step: undefined };
}
