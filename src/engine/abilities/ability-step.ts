import * as z from 'zod';
import type { Actor } from '../actors/actor.js';
import type { GameplayEvent } from '../attributes/systems.js';
import type { ActiveEffect } from '../effects/effect-spec.js';
import { typedEntry, type TypedEntry } from '../kernel/markers.js';
import { caselessEnum } from '../kernel/schemas.js';
import { secondsSchema } from '../kernel/time.js';
import type { EntryType } from '../kernel/type-registry.js';
import type { Vector } from '../spatial/transform.js';
import type { Run } from './run.js';

export const STEPS = 'steps';

const PLAYER_TIMEOUT_SECONDS = 60;

export const stepListSchema = z.array(typedEntry(STEPS));

export const recipientSchema = caselessEnum(['Self', 'Targets', 'EventInstigator', 'EventTarget']).default(
  'Self',
);

export type Recipient = z.output<typeof recipientSchema>;

/** Every wait has these. */
export const timeoutFields = {
  timeout: secondsSchema.optional().describe('Seconds after which the ability is cancelled.'),
  onTimeout: stepListSchema
    .optional()
    .describe('Run instead of cancelling, in place of the steps that remain.'),
};

/** A player may never answer, so a wait on one always runs out. */
export const playerTimeoutFields = {
  ...timeoutFields,
  timeout: timeoutFields.timeout.default(PLAYER_TIMEOUT_SECONDS),
};

/** Something that has happened on a system, which may end a wait. */
export type Signal =
  | { readonly kind: 'event'; readonly event: GameplayEvent }
  | { readonly kind: 'input'; readonly action: 'Press' | 'Release' | 'Confirm' }
  | { readonly kind: 'tags' }
  | { readonly kind: 'attribute'; readonly name: string; readonly previous: number }
  | { readonly kind: 'effect-removed'; readonly active: ActiveEffect }
  | {
      readonly kind: 'target-data';
      readonly targets: readonly Actor[] | undefined;
      readonly location: Vector | undefined;
    };

/** Nothing means the next step. A wait with no `seconds` lasts until its step `hears` something. */
export type StepOutcome =
  | void
  | { readonly go: 'end' | 'race' }
  | { readonly go: 'cancel'; readonly reason: string }
  | { readonly go: 'enter'; readonly block: number; readonly times: number }
  | { readonly go: 'wait'; readonly seconds?: number };

export interface StepType<Params = Readonly<Record<string, unknown>>> extends EntryType<Params> {
  run(params: Params, run: Run): StepOutcome;
  /** The lists of steps inside it, other than `onTimeout`. */
  blocksOf?(params: Params): readonly (readonly TypedEntry[])[];
  /** Whether it waits for a player's yes, so that a Cancel input is a no. */
  readonly isDeclinable?: true;
  /** Whether a signal ends its wait. It must change nothing. */
  hears?(params: Params, signal: Signal, run: Run): boolean;
  /** Takes what it wants from the signal that ended its wait. */
  onHeard?(params: Params, signal: Signal, run: Run): void;
}

/** Checks the functions against the schema, then forgets the fields' type: the linker upholds it from here. */
export function defineStep<Params>(type: StepType<Params>): StepType {
  return type as unknown as StepType;
}
