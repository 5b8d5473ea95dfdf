import type { ActionHooks } from '../features/hooks.js';
import type { EntryType } from '../kernel/type-registry.js';

export const ACTIONS = 'actions';

export type ActionParams = Readonly<Record<string, unknown>>;

export interface ActionType<Params = ActionParams> extends EntryType<Params> {
  readonly hooks: ActionHooks<Params>;
}

/** Checks the hooks against the schema, then forgets the fields' type: the linker upholds it from here. */
export function defineAction<Params extends ActionParams>(type: ActionType<Params>): ActionType {
  return type as ActionType;
}
