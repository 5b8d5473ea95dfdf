import { isAbove, type DestinationState } from './states.js';

export interface Dependency {
  readonly name: string;
  readonly activate: boolean;
  readonly optional: boolean;
}

/** Lower than any target, so a hold at this state asks for nothing. */
export const NO_HOLD: DestinationState = 'Uninstalled';

/** Where a dependant at `state` holds this dependency. */
export function holdAt(state: DestinationState, dependency: Pick<Dependency, 'activate'>): DestinationState {
  if (!isAbove(state, 'Installed')) return NO_HOLD;
  return state === 'Active' && !dependency.activate ? 'Loaded' : state;
}
