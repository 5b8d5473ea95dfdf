import type { ScriptWorld, WorldReader } from '../kernel/script-world.js';
import type { EntryType } from '../kernel/type-registry.js';

export const ATTRIBUTE_HOOKS = 'attributeHooks';

export interface AttributeContext<World extends WorldReader> {
  readonly world: World;
  /** The id of the system's owner. */
  readonly actor: string;
  readonly attribute: string;
  readonly value: number;
  readonly previous: number;
  readonly effect: string | undefined;
  readonly source: string | undefined;
}

export interface AttributeHooks<Params> {
  /** Gives the base value to store in place of `value`. Bounds are applied to that. */
  readonly beforeBaseChange?: (params: Params, context: AttributeContext<WorldReader>) => number;
  /** Runs once the current value has changed and what was under way has finished. */
  readonly afterChange?: (params: Params, context: AttributeContext<ScriptWorld>) => void;
}

/** Code that an attribute names in its `hooks`. */
export interface AttributeHookType<Params = Readonly<Record<string, unknown>>>
  extends EntryType<Params>, AttributeHooks<Params> {}
