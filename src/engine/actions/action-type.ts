import * as z from 'zod';
import type { AbilityLayers } from '../abilities/ability-layers.js';
import type { ComponentLayers } from '../components/component-layers.js';
import type { ActionHooks } from '../features/hooks.js';
import type { Result } from '../kernel/result.js';
import { nameSchema } from '../kernel/schemas.js';
import type { EntryType } from '../kernel/type-registry.js';
import type { AbilityRequests } from './ability-requests.js';
import type { ClientEntries } from './client-entries.js';
import type { DataRegistries } from './data-registries.js';

export const ACTIONS = 'actions';

export type ActionParams = Readonly<Record<string, unknown>>;

export interface ActionLayers extends ComponentLayers, AbilityLayers {
  readonly abilityRequests: AbilityRequests;
  readonly registries: DataRegistries;
  readonly entries: ClientEntries;
}

/** Of an action, or of one of its entries. */
export const sideFields = {
  client: z.boolean().default(true).describe('False leaves it out of Client worlds.'),
  server: z.boolean().default(true).describe('False leaves it out of DedicatedServer worlds.'),
};

/** Of an action on actors. */
export const waitForField = {
  waitFor: nameSchema
    .optional()
    .describe('Actors that arrive later get it only when this extension event is sent to them.'),
};

/**
 * What an action does in each world. All that `apply` adds is recorded as the action's, and is taken
 * away with it, so most actions need no `undo`.
 */
export interface WorldAction<Params, Part, Layers> {
  /** The pieces that are applied one by one. One whose `client` or `server` is false is left out on that side. */
  parts(params: Params): readonly Part[];
  /** Its value is stored for `undo`. It fails by refusing or by throwing. */
  apply(part: Part, layers: Layers): Result<unknown>;
  undo?(part: Part, layers: Layers, state: unknown): void;
  /** Gives a world that was loaded again whatever was too big to store with it. */
  resume?(part: Part, layers: Layers, source: number): void;
  /** Names what it adds, if that cannot be there twice. It then makes way for a successor with that claim. */
  claimOf?(part: Part): string | undefined;
}

export interface ActionType<
  Params = ActionParams,
  Part = ActionParams,
  Layers = ActionLayers,
> extends EntryType<Params> {
  /** Run on the control plane. */
  readonly hooks?: ActionHooks<Params>;
  readonly inWorld?: WorldAction<Params, Part, Layers>;
}

/** Checks the functions against the schema, then forgets the fields' type: the linker upholds it from here. */
export function defineAction<
  Params extends ActionParams,
  Part extends object,
  Layers extends ActionLayers = ActionLayers,
>(type: ActionType<Params, Part, Layers>): ActionType {
  return type as unknown as ActionType;
}
