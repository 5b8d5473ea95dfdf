import * as z from 'zod';
import { actorRefSchema } from '../actors/actor-ref.js';
import { levelSchema } from '../effects/effect-spec.js';
import { idSchema, namedRecord, nameSchema } from '../kernel/schemas.js';
import { deadlineSchema } from '../kernel/timer-queue.js';
import { vectorSchema } from '../spatial/transform.js';

export const REMOVAL_POLICIES = ['CancelImmediately', 'RemoveOnEnd', 'DoNothing'] as const;

/** Who gave an ability, or a set, or an effect. The others are the ids of requests and of effects. */
export const BY_CLASS = 'class';
export const BY_COMMAND = 'command';
/** Its giver has gone, and it stays only until its run ends. */
export const UNTIL_END = 'until-end';

const claimSchema = z.strictObject({
  holder: z.string(),
  level: levelSchema,
  input: nameSchema.nullable(),
  removalPolicy: z.enum(REMOVAL_POLICIES).optional(),
});

/** An ability on a system. All who give one ability share one grant, which lasts until the last lets go. */
export const grantSchema = z.strictObject({
  handle: z.string(),
  ability: nameSchema,
  owners: z.array(z.string()).readonly(),
  claims: z.array(claimSchema).min(1).readonly(),
});

const placeSchema = z.int().min(0);

const targetSchema = z.strictObject({
  actor: actorRefSchema,
  location: vectorSchema.optional(),
  normal: vectorSchema.optional(),
});

export const predictionKeySchema = z.union([idSchema, z.int()]);

/** What a player sent with an activation. Only a WaitTargetData reads it. */
const aimSchema = z.strictObject({
  targets: z.array(actorRefSchema).nullable(),
  location: vectorSchema.nullable(),
});

const waitSchema = z.strictObject({
  list: placeSchema,
  index: placeSchema,
  /** Whether it opens a branch of a race, whose other steps run if it wins. */
  isBranch: z.boolean(),
  deadline: deadlineSchema.nullable(),
  /** Whether its deadline is a timeout, and not the end that it waits for. */
  timesOut: z.boolean(),
});

/** One run of an ability: where it is in its steps, and all that it knows. */
export const activationSchema = z.strictObject({
  id: z.string(),
  /** The id of the system's owner. */
  owner: idSchema,
  ability: nameSchema,
  /** Of the definition that it started under. */
  fingerprint: z.string(),
  level: levelSchema,
  ownedTags: z.array(z.string()).readonly(),
  /** Innermost last. `index` is the next step, and `repeats` how many more times the list runs. */
  frames: z.array(z.strictObject({ list: placeSchema, index: placeSchema, repeats: z.number().min(0) })),
  waits: z.array(waitSchema),
  variables: namedRecord(z.number()),
  setByCaller: namedRecord(z.number()).nullable(),
  targets: z.array(targetSchema),
  location: vectorSchema.nullable(),
  /** Whether `targets` and `location` are still the caller's, for a WaitTargetData to check. */
  hasOffer: z.boolean(),
  aim: aimSchema.optional(),
  eventInstigator: actorRefSchema.nullable(),
  eventTarget: actorRefSchema.nullable(),
  pressedAtUs: z.int(),
  releasedAtUs: z.int().nullable(),
});

export type PredictionKey = z.output<typeof predictionKeySchema>;
export type Aim = z.output<typeof aimSchema>;
export type Claim = z.output<typeof claimSchema>;
export type Grant = z.output<typeof grantSchema>;
export type Target = z.output<typeof targetSchema>;
export type Wait = z.output<typeof waitSchema>;
export type Activation = z.output<typeof activationSchema>;

/** The newest that anyone gave it with. */
export function inputOf({ claims }: Grant): string | null {
  return claims.findLast(({ input }) => input !== null)?.input ?? null;
}

/** The highest that anyone gave it at. */
export function levelOf({ claims }: Grant): number {
  return Math.max(...claims.map(({ level }) => level));
}
