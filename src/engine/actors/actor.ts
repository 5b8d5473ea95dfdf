import * as z from 'zod';
import { recordSchema } from '../kernel/records.js';
import type { Refused } from '../kernel/result.js';
import { idSchema, namedRecord, nameSchema } from '../kernel/schemas.js';
import { sourceSchema } from '../kernel/sources.js';
import { secondsSchema } from '../kernel/time.js';
import { deadlineSchema } from '../kernel/timer-queue.js';
import { rotationSchema, vectorSchema } from '../spatial/transform.js';

export const MOST_FACTS = 1000;
const MOST_TAGS = 1000;

export const LINKS = ['controller', 'playerState'] as const;

export const actorSchema = recordSchema.extend({
  id: idSchema,
  class: nameSchema,
  /** The features that its class comes from. */
  owners: z.array(z.string()).readonly(),
  source: sourceSchema,
  location: vectorSchema,
  rotation: rotationSchema,
  velocity: vectorSchema,
  team: z.int().nullable(),
  controller: idSchema.nullable(),
  playerState: idSchema.nullable(),
  facts: namedRecord(z.boolean()),
  tags: z.array(nameSchema).readonly(),
  death: deadlineSchema.nullable(),
  /** Higher layers' data, by `ActorPart`. */
  parts: namedRecord(z.unknown()),
});

/** Its fields are replaced and never changed in place, `parts` aside, so events and views can share them. */
export type Actor = z.output<typeof actorSchema>;

/** What a spawn or an update may set. */
export const actorFieldsSchema = z
  .strictObject({
    location: vectorSchema.describe('In centimetres: X forward, Y right, Z up.'),
    rotation: rotationSchema.describe('In degrees.'),
    velocity: vectorSchema.describe('In centimetres a second. The actor moves on each tick.'),
    team: z.int().nullable(),
    controller: idSchema.nullable().describe("An actor's id, or null to clear the link."),
    playerState: idSchema.nullable().describe("An actor's id, or null to clear the link."),
    facts: namedRecord(z.boolean()).describe('What init states wait for. An update merges them.'),
    tags: z.array(nameSchema).max(MOST_TAGS).describe('Loose gameplay tags. An update replaces them.'),
    lifespan: secondsSchema
      .nullable()
      .describe('World seconds from now until it is destroyed. Null or 0 is for ever.'),
  })
  .partial();

export const spawnFieldsSchema = z.strictObject({
  id: idSchema.optional(),
  class: nameSchema,
  ...actorFieldsSchema.shape,
});

export type ActorFields = z.output<typeof actorFieldsSchema>;
export type SpawnFields = z.output<typeof spawnFieldsSchema>;

/** How a higher layer takes part in an actor's life. `Fields` are those that it adds to a spawn or an update. */
export interface ActorAspect<Fields = unknown> {
  /** Refuses a spawn or an update before anything has changed. `actor` is absent for a spawn. */
  check?(fields: Fields, className: string, actor: Actor | undefined): Refused | undefined;
  /** The fields that it adds to `actor.spawned`, which comes before any aspect has had `spawned`. */
  announce?(actor: Actor, fields: Fields): object;
  spawned?(actor: Actor, fields: Fields): void;
  /** Once every aspect has had `spawned`. */
  began?(actor: Actor, fields: Fields): void;
  /** Also when a link is cleared because its target has gone. */
  updated?(actor: Actor, fields: Fields): void;
  /** Higher layers hear of it first. The actor can still be found. */
  destroying?(actor: Actor): void;
  /** The fields that it adds to the actor's view. */
  describe?(actor: Actor): object;
}
