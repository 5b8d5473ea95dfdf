import * as z from 'zod';
import { actorRefSchema, refTo } from '../actors/actor-ref.js';
import type { Actor } from '../actors/actor.js';
import { channelSchema, OPERATIONS } from '../attributes/operations.js';
import type { Systems } from '../attributes/systems.js';
import { recordSchema } from '../kernel/records.js';
import { idSchema, jsonSchema, namedRecord, nameSchema } from '../kernel/schemas.js';
import { deadlineSchema } from '../kernel/timer-queue.js';
import { vectorSchema } from '../spatial/transform.js';

export const MOST_STACKS = 1_000_000_000;

export const levelSchema = z.number();
export const stacksSchema = z.int().min(1).max(MOST_STACKS);

export const effectContextSchema = z
  .strictObject({
    causer: idSchema.describe('The actor that physically did it, such as a projectile.'),
    sourceObject: jsonSchema,
    location: vectorSchema,
    normal: vectorSchema,
    tags: z.array(nameSchema).max(1000).describe("They count as the source's."),
  })
  .partial();

const namesSchema = z.array(z.string()).readonly();

/** One application of an effect. */
export const effectSpecSchema = z.strictObject({
  effect: nameSchema,
  source: actorRefSchema,
  /** The owner of the system that the source uses, when that is another actor. */
  sourceOwner: actorRefSchema.nullable(),
  level: levelSchema,
  stacks: stacksSchema,
  setByCaller: namedRecord(z.number()).nullable(),
  context: effectContextSchema.nullable(),
});

export type EffectSpec = z.output<typeof effectSpecSchema>;

const capturedModifierSchema = z.strictObject({
  /** Its place among the definition's modifiers. */
  index: z.int().min(0),
  attribute: nameSchema,
  op: z.enum(OPERATIONS),
  channel: channelSchema,
  /** For one stack. */
  magnitude: z.number(),
});

export type CapturedModifier = z.output<typeof capturedModifierSchema>;

/** A lasting effect on a system. It records what it granted, so that it can be removed with no definition. */
export const activeEffectSchema = recordSchema.extend({
  ...effectSpecSchema.shape,
  /** The id of the system's owner. */
  target: idSchema,
  owners: namesSchema,
  /** The grants that applied it, and will take it away. */
  holders: namesSchema,
  modifiers: z.array(capturedModifierSchema),
  countsStacks: z.boolean(),
  tags: namesSchema,
  cues: namesSchema,
  /** The source's attributes as last seen, for when it has gone. */
  remembered: z.array(z.strictObject({ name: nameSchema, base: z.number(), current: z.number() })).nullable(),
  isInhibited: z.boolean(),
  durationUs: z.int().min(1).nullable(),
  expiry: deadlineSchema.nullable(),
  periodUs: z.int().min(1000).nullable(),
  nextTick: deadlineSchema.nullable(),
});

export type ActiveEffect = z.output<typeof activeEffectSchema>;

/** With one stack and no context. */
export function specFrom(
  systems: Systems,
  effect: string,
  source: Actor,
  level = 1,
  setByCaller: EffectSpec['setByCaller'] = null,
): EffectSpec {
  const owner = systems.ownerFor(source);
  return {
    effect,
    source: refTo(source),
    sourceOwner: owner && owner !== source ? refTo(owner) : null,
    level,
    stacks: 1,
    setByCaller,
    context: null,
  };
}

/** For an effect that another sets off. */
export function inheritSpec(
  { source, sourceOwner, level, setByCaller, context }: EffectSpec,
  effect: string,
): EffectSpec {
  return { effect, source, sourceOwner, level, stacks: 1, setByCaller, context };
}
