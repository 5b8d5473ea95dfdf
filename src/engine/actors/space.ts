import { compareText } from '../kernel/names.js';
import { extentsOf, movedTo, TOUCHING, type Body } from '../spatial/body.js';
import { bodyOf, Hull, type Collider } from '../spatial/collider.js';
import type { Contact } from '../spatial/contact.js';
import { Grid } from '../spatial/grid.js';
import { bodiesTouch, sweep } from '../spatial/sweep.js';
import { travel, ZERO_ROTATION, ZERO_VECTOR, type Vector } from '../spatial/transform.js';
import { volumeTouches, type Volume } from '../spatial/volumes.js';
import type { Actor, ActorFields } from './actor.js';
import type { Actors } from './actors.js';
import type { ColliderFields, Colliders } from './colliders.js';

const MOST_TO_INSERT = 12;
const POINT = new Hull(null, ZERO_ROTATION);

export interface Hit extends Contact {
  readonly actor: Actor;
  readonly isBlocking: boolean;
}

export interface Trace {
  readonly body: Body;
  /** A unit vector. */
  readonly direction: Vector;
  readonly length: number;
  /** Folded. */
  readonly channel: string;
  /** Whether to gather the overlaps on the way too. */
  readonly isMulti?: boolean;
  readonly skips: (actor: Actor) => boolean;
  readonly forgives?: (contact: Contact) => boolean;
}

export function byId(first: { readonly actor: Actor }, second: { readonly actor: Actor }): number {
  return compareText(first.actor.id, second.actor.id);
}

/** By insertion when there are few, where setting up the built-in sort costs more than sorting. */
function sortById(actors: Actor[]): Actor[] {
  if (actors.length > MOST_TO_INSERT) return actors.sort((a, b) => compareText(a.id, b.id));
  for (let index = 1; index < actors.length; index += 1) {
    const actor = actors[index] as Actor;
    let at = index;
    for (let before; at > 0 && (before = actors[at - 1]) && before.id > actor.id; at -= 1)
      actors[at] = before;
    actors[at] = actor;
  }
  return actors;
}

/** Finds actors by where they are. Results are sorted, so the index never shows in them. */
export class Space {
  /** How often a trace has started against something that blocks it. Unlike the candidates, the grid cannot change this. */
  pressedCount = 0;
  /** It means nothing, but keeps the compiler from skipping a read that is made only to fetch it. */
  fetched = 0;
  /** Made by the first query, so that a world which never asks pays nothing. */
  #grid: Grid<Actor> | undefined;
  /** By slot. */
  readonly #hulls: Hull[] = [];
  /** A crowd of one class has one hull, which a search then finds in the processor's cache. */
  readonly #sharedHulls = new WeakMap<Collider, Hull>();

  constructor(
    private readonly actors: Actors,
    private readonly colliders: Colliders,
  ) {
    actors.addAspect<ActorFields & ColliderFields>({
      spawned: (actor) => this.#reshape(actor),
      updated: (actor, { location, rotation, collider }) =>
        (location || rotation || collider !== undefined) && this.#reshape(actor),
    });
    actors.destroyed.listen((actor) => actor.leaveGrid());
  }

  bodyOf(actor: Actor): Body {
    const { slot, location, rotation } = actor;
    return slot === undefined
      ? bodyOf(this.colliders.of(actor), location, rotation)
      : movedTo(this.#hullIn(slot).body, location);
  }

  /** Starts to fetch from memory where an actor stands and faces, while other work goes on. */
  fetchAhead({ slot, rotation }: Actor): void {
    this.fetched = (rotation.yaw | 0) & (slot === undefined ? 0 : this.#built().peek(slot));
  }

  /** For movement, which changes nothing else about an actor. */
  moveTo(actor: Actor, location: Vector): void {
    this.#move(actor, location);
  }

  /** Moves an actor by its velocity if it is plain, without a trace, that nothing can stop it. */
  advanceIfClear(actor: Actor, seconds: number): boolean {
    const { slot } = actor;
    if (slot !== undefined) return this.#moveInGrid(actor, slot, seconds);
    if (this.colliders.of(actor)) return false;
    this.#move(actor, travel(actor.location, actor.velocity, seconds));
    return true;
  }

  /** Every actor that the shape touches and that does not ignore the channel, by id. */
  overlap(shape: Body | Volume, channel: string, skips: (actor: Actor) => boolean): Actor[] {
    const half = 'core' in shape ? extentsOf(shape) : { x: shape.reach, y: shape.reach, z: shape.reach };
    const found: Actor[] = [];
    const grid = this.#built();
    grid.search({ center: shape.center, half, direction: ZERO_VECTOR, length: 0 }, (actor, slot) => {
      const hull = this.#hullIn(slot);
      if (hull.responseTo(channel) === 'Ignore') return;
      const body = movedTo(hull.body, grid.centerOf(slot));
      const isTouched = 'core' in shape ? bodiesTouch(shape, body) : volumeTouches(shape, body);
      if (isTouched && !skips(actor)) found.push(actor);
    });
    // With no branch between the reads, the ids are fetched from memory all at once.
    for (const { id } of found) this.fetched = id.length;
    return sortById(found);
  }

  /** The overlaps on the way, nearest first, if they are asked for; then the nearest blocker. Points are not seen. */
  trace({ body, direction, length, channel, isMulti, skips, forgives }: Trace): Hit[] {
    const probe = { center: body.center, half: extentsOf(body), direction, length };
    const overlaps: Hit[] = [];
    let blocker: Hit | undefined;
    const grid = this.#built();
    grid.search(probe, (actor, slot) => {
      const hull = this.#hullIn(slot);
      const response = hull === POINT ? 'Ignore' : hull.responseTo(channel);
      if (response === 'Ignore' || (response === 'Overlap' && !isMulti) || skips(actor)) return;
      // Always over the whole length, so that a result never depends on what was found before it.
      const contact = sweep(body, direction, length, movedTo(hull.body, grid.centerOf(slot)));
      if (contact?.distance === 0 && response === 'Block') this.pressedCount += 1;
      if (!contact || forgives?.(contact)) return;
      const { distance, point, normal, isPenetrating } = contact;
      const hit = { distance, point, normal, isPenetrating, actor, isBlocking: response === 'Block' };
      if (!hit.isBlocking) overlaps.push(hit);
      else if (!blocker || nearestFirst(hit, blocker) < 0) blocker = hit;
      probe.length = Math.min(length, (blocker?.distance ?? length) + TOUCHING);
    });
    if (overlaps.length === 0) return blocker ? [blocker] : [];
    const last = blocker?.distance ?? length;
    return [
      ...overlaps.filter(({ distance }) => distance <= last).sort(nearestFirst),
      ...(blocker ? [blocker] : []),
    ];
  }

  #move(actor: Actor, location: Vector): void {
    actor.location = location;
    this.actors.touch(actor);
  }

  #moveInGrid(actor: Actor, slot: number, seconds: number): boolean {
    const grid = this.#built();
    if (this.#hullIn(slot) !== POINT && !grid.isWayClear(slot, actor.velocity, seconds)) return false;
    grid.advance(slot, seconds);
    this.actors.touch(actor);
    return true;
  }

  #built(): Grid<Actor> {
    if (this.#grid) return this.#grid;
    this.#grid = new Grid();
    for (const actor of this.actors.all()) this.#reshape(actor);
    return this.#grid;
  }

  #hullIn(slot: number): Hull {
    return this.#hulls[slot] ?? POINT;
  }

  #reshape(actor: Actor): void {
    if (!this.#grid) return;
    const hull = this.#hullOf(actor);
    if (actor.slot !== undefined && this.#hullIn(actor.slot) === hull) return;
    this.#hulls[actor.enter(this.#grid, hull.half, hull.isSolid)] = hull;
  }

  #hullOf(actor: Actor): Hull {
    const collider = this.colliders.of(actor);
    if (!collider) return POINT;
    // Only a box turns with its actor.
    if (collider.shape === 'Box') return new Hull(collider, actor.rotation);
    let hull = this.#sharedHulls.get(collider);
    if (!hull) this.#sharedHulls.set(collider, (hull = new Hull(collider, ZERO_ROTATION)));
    return hull;
  }
}

function nearestFirst(first: Hit, second: Hit): number {
  return first.distance - second.distance || byId(first, second);
}
