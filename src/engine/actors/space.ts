import { compareText } from '../kernel/names.js';
import { extentsOf, TOUCHING, type Body } from '../spatial/body.js';
import { bodyOf, responseOf, type Collider } from '../spatial/collider.js';
import type { Contact } from '../spatial/contact.js';
import { Grid } from '../spatial/grid.js';
import { bodiesTouch, sweep } from '../spatial/sweep.js';
import { travel, ZERO_VECTOR, type Vector } from '../spatial/transform.js';
import { volumeTouches, type Volume } from '../spatial/volumes.js';
import type { Actor, ActorFields } from './actor.js';
import type { Actors } from './actors.js';
import type { ColliderFields, Colliders } from './colliders.js';

const MOST_TO_INSERT = 12;

interface Occupant {
  readonly actor: Actor;
  readonly collider: Collider | null;
  /** Its own, and moved in place, since a new one on every tick would keep the garbage collector busy. */
  readonly body: Omit<Body, 'center'> & { center: Vector };
  slot: number;
}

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
  actors.forEach((actor, index) => {
    let at = index;
    for (let before; at > 0 && (before = actors[at - 1]) && before.id > actor.id; at -= 1)
      actors[at] = before;
    actors[at] = actor;
  });
  return actors;
}

/** Finds actors by where they are. Results are sorted, so the index never shows in them. */
export class Space {
  readonly #grid = new Grid<Occupant>();
  /** Made by the first query, so that a world which never asks pays nothing. */
  #occupants: Map<Actor, Occupant> | undefined;

  constructor(
    private readonly actors: Actors,
    private readonly colliders: Colliders,
  ) {
    actors.addAspect<ActorFields & ColliderFields>({
      spawned: (actor) => this.#reshape(actor),
      updated: (actor, { location, rotation, collider }) =>
        (location || rotation || collider !== undefined) && this.#reshape(actor),
    });
    actors.destroyed.listen((actor) => this.#remove(actor));
  }

  /** Good until the actor next moves. */
  bodyOf(actor: Actor): Body {
    return (
      this.#occupants?.get(actor)?.body ?? bodyOf(this.colliders.of(actor), actor.location, actor.rotation)
    );
  }

  /** For movement, which changes nothing else about an actor. */
  moveTo(actor: Actor, location: Vector): void {
    this.#move(actor, this.#occupants?.get(actor), location);
  }

  /** Moves an actor by its velocity if it is plain, without a trace, that nothing can stop it. */
  advanceIfClear(actor: Actor, seconds: number): boolean {
    const occupant = this.#occupants?.get(actor);
    const isClear = occupant
      ? !occupant.collider || this.#grid.isWayClear(occupant.slot, actor.velocity, seconds)
      : !this.colliders.of(actor);
    if (isClear) this.#move(actor, occupant, travel(actor.location, actor.velocity, seconds));
    return isClear;
  }

  /** Every actor that the shape touches and that does not ignore the channel, by id. */
  overlap(shape: Body | Volume, channel: string): Actor[] {
    const half = 'core' in shape ? extentsOf(shape) : { x: shape.reach, y: shape.reach, z: shape.reach };
    const found: Actor[] = [];
    const touches =
      'core' in shape ? (body: Body) => bodiesTouch(shape, body) : (body: Body) => volumeTouches(shape, body);
    this.#built().search({ center: shape.center, half, direction: ZERO_VECTOR, length: 0 }, (occupant) => {
      if (occupant.collider && responseOf(occupant.collider, channel) === 'Ignore') return;
      if (touches(occupant.body)) found.push(occupant.actor);
    });
    return sortById(found);
  }

  /** The overlaps on the way, nearest first, if they are asked for; then the nearest blocker. Points are not seen. */
  trace({ body, direction, length, channel, isMulti, skips, forgives }: Trace): Hit[] {
    const probe = { center: body.center, half: extentsOf(body), direction, length };
    const overlaps: Hit[] = [];
    let blocker: Hit | undefined;
    this.#built().search(probe, ({ actor, collider, body: other }) => {
      const response = collider && !skips(actor) ? responseOf(collider, channel) : 'Ignore';
      if (response === 'Ignore' || (response === 'Overlap' && !isMulti)) return;
      // Always over the whole length, so that a result never depends on what was found before it.
      const contact = sweep(body, direction, length, other);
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

  #built(): Grid<Occupant> {
    if (this.#occupants) return this.#grid;
    this.#occupants = new Map();
    for (const actor of this.actors.all()) this.#reshape(actor);
    return this.#grid;
  }

  #reshape(actor: Actor): void {
    if (!this.#occupants) return;
    const collider = this.colliders.of(actor);
    const body = bodyOf(collider, actor.location, actor.rotation);
    const occupant = { actor, collider, body, slot: 0 };
    this.#remove(actor);
    occupant.slot = this.#grid.add(occupant, actor.location, extentsOf(body));
    this.#occupants.set(actor, occupant);
  }

  #remove(actor: Actor): void {
    const occupant = this.#occupants?.get(actor);
    if (occupant) this.#grid.remove(occupant.slot);
    this.#occupants?.delete(actor);
  }

  #move(actor: Actor, occupant: Occupant | undefined, location: Vector): void {
    actor.location = location;
    this.actors.touch(actor);
    if (!occupant) return;
    occupant.body.center = location;
    this.#grid.move(occupant.slot, location);
  }
}

function nearestFirst(first: Hit, second: Hit): number {
  return first.distance - second.distance || byId(first, second);
}
