import { Emitter } from '../kernel/emitter.js';
import { quote } from '../kernel/findings.js';
import type { Kernel, WorldEvent } from '../kernel/kernel.js';
import { didYouMean } from '../kernel/names.js';
import { InvalidRecords, type Collection } from '../kernel/records.js';
import { refuse, succeed, type Result } from '../kernel/result.js';
import { toMicroseconds, toSeconds } from '../kernel/time.js';
import type { TimerKind } from '../kernel/timer-queue.js';
import { ZERO_ROTATION, ZERO_VECTOR } from '../spatial/transform.js';
import { useTags } from '../tags/use-tags.js';
import { ACTOR_CLASSES, actorLineage } from './actor-classes.js';
import { ActorIndex } from './actor-index.js';
import {
  Actor,
  actorSchema,
  LINKS,
  MOST_FACTS,
  type ActorAspect,
  type ActorFields,
  type SpawnFields,
} from './actor.js';

// A near miss is worth a scan of a match, not of a crowd.
const MOST_IDS_TO_SUGGEST_FROM = 200;
const STORED_AS_GIVEN: ReadonlySet<string> = new Set(Object.keys(actorSchema.shape));
const NO_FACTS = Object.freeze({});
// Not frozen, which would put it on the slow path of `JSON.stringify`.
const NO_TAGS: readonly string[] = [];

/** A world's actors: their classes, places, links and lifetimes. */
export class Actors {
  /** The actor has gone, and the links to it are about to be cleared. */
  readonly destroyed = new Emitter<Actor>();
  readonly #actors: Collection<Actor>;
  readonly #index = new ActorIndex();
  readonly #aspects: ActorAspect[] = [];
  readonly #dying = new Set<Actor>();
  readonly #death: TimerKind<Actor> = { name: 'lifespan', phase: 0, fire: (actor) => this.destroy(actor) };

  constructor(private readonly kernel: Kernel) {
    this.#actors = kernel.records.claimAs('actors', actorSchema, (record) => new Actor(record));
    for (const actor of this.all()) {
      const dangling = LINKS.find((link) => actor[link] !== null && !this.get(actor[link]));
      if (dangling)
        throw new InvalidRecords([
          { path: ['actors', actor.id, dangling], message: 'There is no such actor.' },
        ]);
      this.#index.add(actor);
      if (actor.death) kernel.clock.restore(actor.death, this.#death, actor);
    }
    kernel.sources.released.listen((source) => this.#destroyAll(this.#index.bySource.get(source)));
    kernel.definitions.withdrawn.listen((isWithdrawn) =>
      this.#destroyAll([...this.all()].filter(({ owners }) => isWithdrawn(owners))),
    );
    kernel.definitions.addAuditor(() =>
      Array.from(this.all(), (actor) => ({
        section: ACTOR_CLASSES,
        name: actor.class,
        owners: actor.owners,
      })),
    );
  }

  get count(): number {
    return this.#actors.size;
  }

  /** Those with a velocity. The list is replaced and never changed, so it is safe to walk. */
  get moving(): readonly Actor[] {
    return this.#index.moving;
  }

  get movingCount(): number {
    return this.#index.movingCount;
  }

  addAspect<Fields>(aspect: ActorAspect<Fields>): void {
    this.#aspects.push(aspect);
  }

  /** Oldest first, as every list of actors is. */
  all(): IterableIterator<Actor> {
    return this.#actors.values();
  }

  get(id: string | null): Actor | undefined {
    return id === null ? undefined : this.#actors.get(id);
  }

  /** Whether this very actor is still here. A later one with its id is another actor. */
  isAlive(actor: Actor): boolean {
    return actor.isAlive;
  }

  /** An actor that a path names is `not_found`; one that a body names is an `unknown_reference`. */
  require(id: string, code: 'not_found' | 'unknown_reference' = 'not_found'): Result<Actor> {
    const actor = this.#actors.get(id);
    if (actor) return succeed(actor);
    const hint = this.count <= MOST_IDS_TO_SUGGEST_FROM ? didYouMean(id, this.#actors.ids()) : '';
    return refuse(code, `There is no actor ${quote(id)} in this world.${hint}`);
  }

  /** Subclasses count. */
  ofClass(className: string): Actor[] {
    const { byClass } = this.#index;
    const { content } = this.kernel;
    // A stored name may differ from today's in letter case.
    const declared = content.catalog.find(ACTOR_CLASSES, className)?.name ?? className;
    return byClass.getAll(
      byClass.keys().filter((name) => actorLineage(content, name).names.includes(declared)),
    );
  }

  /** Those whose controller or player state this actor is. */
  linkedTo(actor: Actor): Actor[] {
    return this.#index.byLink.get(actor.id);
  }

  touch(actor: Actor): void {
    this.#actors.touch(actor);
  }

  emit(type: string, actor: Actor, data?: WorldEvent['data']): void {
    this.kernel.emit(type, { actor: actor.id, ...data }, actor.class);
  }

  spawn(given: SpawnFields): Result<Actor> {
    const { kernel } = this;
    const className = kernel.definitions.use(ACTOR_CLASSES, given.class);
    if (!className.ok) return className;
    if (given.id !== undefined && this.#actors.has(given.id)) {
      return refuse(
        'already_exists',
        `There is already an actor ${quote(given.id)} in this world. Choose another id, or leave it out.`,
      );
    }
    const veto = kernel.host.vetoActor(this.count);
    if (veto !== undefined) return refuse('too_large', veto);
    const checked = this.#check(given, className.value, undefined);
    if (!checked.ok) return checked;

    const fields = checked.value;
    const actor = new Actor({
      id: given.id ?? kernel.generateId('actor', this.#actors),
      serial: kernel.nextSerial(),
      class: className.value,
      owners: actorLineage(kernel.content, className.value).owners,
      source: kernel.sources.current,
      location: fields.location ?? ZERO_VECTOR,
      rotation: fields.rotation ?? ZERO_ROTATION,
      velocity: fields.velocity ?? ZERO_VECTOR,
      team: fields.team ?? null,
      controller: fields.controller ?? null,
      playerState: fields.playerState ?? null,
      facts: fields.facts ?? NO_FACTS,
      tags: fields.tags ?? NO_TAGS,
      death: null,
      parts: {},
    });
    this.#actors.add(actor);
    this.#index.add(actor);
    this.#setLifespan(actor, fields.lifespan);
    const { id: _id, ...ownFields } = this.#ownView(actor);
    for (const aspect of this.#aspects)
      if (aspect.announce) Object.assign(ownFields, aspect.announce(actor, fields));
    this.emit('actor.spawned', actor, ownFields);
    for (const aspect of this.#aspects) aspect.spawned?.(actor, fields);
    for (const aspect of this.#aspects) aspect.began?.(actor, fields);
    return succeed(actor);
  }

  update(actor: Actor, given: ActorFields): Result<Actor> {
    const checked = this.#check(given, actor.class, actor);
    if (!checked.ok) return checked;
    const fields = checked.value;
    const changes: Record<string, unknown> = {};
    for (const name in fields) {
      const value: unknown = Reflect.get(fields, name);
      if (value !== undefined && STORED_AS_GIVEN.has(name)) changes[name] = value;
    }

    this.#index.deleteLinks(actor);
    Object.assign(actor, changes);
    this.#index.refresh(actor);
    if (fields.lifespan !== undefined) {
      this.#setLifespan(actor, fields.lifespan);
      changes.lifespan = fields.lifespan || null;
    }
    // Movement is not reported, so a client needs to know where the new velocity starts from.
    if (fields.velocity && !fields.location) changes.location = actor.location;
    this.touch(actor);
    if (Object.keys(changes).length > 0) this.emit('actor.updated', actor, changes);
    for (const aspect of this.#aspects) aspect.updated?.(actor, fields);
    return succeed(actor);
  }

  destroy(actor: Actor): void {
    if (!this.isAlive(actor) || this.#dying.has(actor)) return;
    this.#dying.add(actor);
    for (const aspect of this.#aspects.toReversed()) aspect.destroying?.(actor);
    this.#dying.delete(actor);
    this.kernel.clock.cancel(actor.death);
    this.#index.delete(actor);
    this.#actors.delete(actor);
    actor.isAlive = false;
    this.emit('actor.destroyed', actor, { class: actor.class });
    this.destroyed.emit(actor);
    for (const other of this.linkedTo(actor)) {
      this.update(
        other,
        Object.fromEntries(LINKS.filter((link) => other[link] === actor.id).map((link) => [link, null])),
      );
    }
  }

  describe(actor: Actor): object {
    const view = this.#ownView(actor);
    for (const aspect of this.#aspects) Object.assign(view, aspect.describe?.(actor));
    return view;
  }

  /** One literal: V8 turns an object that gains many fields later into a hash table, which is slow to write as JSON. */
  #ownView(actor: Actor): WorldEvent['data'] {
    const { location, rotation, velocity, team, controller, playerState, facts, tags, death, source } = actor;
    const lifespan = death && toSeconds(death.atUs - this.kernel.clock.nowUs);
    const placedBy = source === null ? null : this.kernel.sources.originOf(source);
    return {
      id: actor.id,
      class: actor.class,
      location,
      rotation,
      velocity,
      team,
      controller,
      playerState,
      facts,
      tags,
      lifespan,
      placedBy,
    };
  }

  /** The fields as they are to be stored, or the first reason to refuse them. */
  #check(given: ActorFields, className: string, actor: Actor | undefined): Result<ActorFields> {
    const fields = { ...given };
    for (const link of LINKS) {
      const id = given[link];
      const target = typeof id === 'string' ? this.require(id, 'unknown_reference') : undefined;
      if (target && !target.ok) return target;
    }
    if (given.tags) {
      const tags = useTags(this.kernel, given.tags);
      if (!tags.ok) return tags;
      fields.tags = tags.value;
    }
    if (given.facts) {
      fields.facts = { ...actor?.facts, ...given.facts };
      if (Object.keys(fields.facts).length > MOST_FACTS)
        return refuse('too_large', `An actor may have at most ${MOST_FACTS} facts.`);
    }
    for (const aspect of this.#aspects) {
      const refusal = aspect.check?.(fields, className, actor);
      if (refusal) return refusal;
    }
    return succeed(fields);
  }

  #setLifespan(actor: Actor, seconds: number | null | undefined): void {
    const { clock } = this.kernel;
    clock.cancel(actor.death);
    actor.death = seconds
      ? clock.schedule(clock.nowUs + Math.max(1, toMicroseconds(seconds)), this.#death, actor)
      : null;
  }

  #destroyAll(actors: Actor[]): void {
    this.kernel.work.allowFor(actors.length);
    for (const actor of actors.reverse()) this.destroy(actor);
  }
}
