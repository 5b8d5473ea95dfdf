import * as z from 'zod';
import { recordSchema } from '../kernel/records.js';
import type { Refused } from '../kernel/result.js';
import { idSchema, namedRecord, nameSchema } from '../kernel/schemas.js';
import { sourceSchema } from '../kernel/sources.js';
import { secondsSchema } from '../kernel/time.js';
import { deadlineSchema, type Deadline } from '../kernel/timer-queue.js';
import type { Grid } from '../spatial/grid.js';
import { rotationSchema, vectorSchema, type Rotation, type Vector } from '../spatial/transform.js';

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

export type ActorRecord = z.output<typeof actorSchema>;

/** An actor's record as a world works on it. Its fields are replaced and never changed in place, `parts` aside, so events and views can share them. */
export class Actor implements ActorRecord {
  readonly id: string;
  readonly serial: number;
  readonly class: string;
  /** False once it is destroyed. A later one with its id is another actor. */
  isAlive = true;
  /** Raised when what was worked out about its attributes may no longer hold. */
  wiringRevision = 0;
  /** Each tag of its ability system, as often as it is granted. `OwnedTags` keeps it, here to save a look-up. */
  ownedTags: readonly string[] | undefined;
  #grid: Grid<Actor> | undefined;
  #slot = 0;
  readonly parts: ActorRecord['parts'];
  #velocity: Vector;
  rotation: Rotation;
  #location: Vector;
  readonly owners: readonly string[];
  readonly source: ActorRecord['source'];
  team: number | null;
  controller: string | null;
  playerState: string | null;
  facts: ActorRecord['facts'];
  tags: readonly string[];
  death: Deadline | null;

  constructor(record: ActorRecord) {
    this.id = record.id;
    this.serial = record.serial;
    this.class = record.class;
    this.owners = record.owners;
    this.source = record.source;
    this.#location = record.location;
    this.rotation = record.rotation;
    this.#velocity = record.velocity;
    this.team = record.team;
    this.controller = record.controller;
    this.playerState = record.playerState;
    this.facts = record.facts;
    this.tags = record.tags;
    this.death = record.death;
    this.parts = record.parts;
  }

  /** While it is in a grid, only that holds its location, so a tick moves a crowd without making garbage. */
  get location(): Vector {
    return this.#grid ? this.#grid.centerOf(this.#slot) : this.#location;
  }

  set location(location: Vector) {
    if (this.#grid) this.#grid.move(this.#slot, location);
    else this.#location = location;
  }

  get velocity(): Vector {
    return this.#velocity;
  }

  set velocity(velocity: Vector) {
    this.#velocity = velocity;
    this.#grid?.setVelocity(this.#slot, velocity);
  }

  /** In its grid, if it is in one. */
  get slot(): number | undefined {
    return this.#grid && this.#slot;
  }

  /** Gives its slot. `half` is that of its bounds. */
  enter(grid: Grid<Actor>, half: Vector, isSolid: boolean): number {
    this.leaveGrid();
    this.#slot = grid.add(this, this.#location, half, isSolid);
    this.#grid = grid;
    grid.setVelocity(this.#slot, this.#velocity);
    return this.#slot;
  }

  leaveGrid(): void {
    this.#location = this.location;
    this.#grid?.remove(this.#slot);
    this.#grid = undefined;
  }

  toRecord(): ActorRecord {
    return {
      id: this.id,
      serial: this.serial,
      class: this.class,
      owners: this.owners,
      source: this.source,
      location: this.location,
      rotation: this.rotation,
      velocity: this.velocity,
      team: this.team,
      controller: this.controller,
      playerState: this.playerState,
      facts: this.facts,
      tags: this.tags,
      death: this.death,
      parts: this.parts,
    };
  }
}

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
