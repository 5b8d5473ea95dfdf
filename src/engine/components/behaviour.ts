import type { ScriptWorld, WorldReader } from '../kernel/script-world.js';
import type { EntryType } from '../kernel/type-registry.js';

export const BEHAVIOURS = 'behaviours';

export type BehaviourParams = Readonly<Record<string, unknown>>;

export interface ComponentContext<World extends WorldReader> {
  readonly world: World;
  /** The actor's id. */
  readonly actor: string;
  /** The component's name. */
  readonly component: string;
  /** A copy. The command `updateComponent` changes them. */
  readonly properties: Readonly<Record<string, unknown>>;
}

export interface InitStateContext<World extends WorldReader> extends ComponentContext<World> {
  readonly from: string | null;
  readonly to: string;
}

export interface BehaviourHooks<Params> {
  /** Asked once the class's own requirements hold. Text refuses too, and is shown in `waitingFor`. */
  readonly canChangeInitState?: (params: Params, context: InitStateContext<WorldReader>) => boolean | string;
  /** Runs after each change, before the actor's next one. */
  readonly handleChangeInitState?: (params: Params, context: InitStateContext<ScriptWorld>) => void;
  readonly onAdded?: (params: Params, context: ComponentContext<ScriptWorld>) => void;
}

/** Code that a component class names as its `behaviour`. */
export interface BehaviourType<Params = BehaviourParams> extends EntryType<Params>, BehaviourHooks<Params> {}
