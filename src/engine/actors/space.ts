import { compareText } from '../kernel/names.js';
import { extentsOf, movedTo, TOUCHING, type Body } from '../spatial/body.js';
import { bodyOf, responseOf, type Collider } from '../spatial/collider.js';
import type { Contact } from '../spatial/contact.js';
import { Grid, Slot } from '../spatial/grid.js';
import { bodiesTouch, sweep } from '../spatial/sweep.js';
import { ZERO_VECTOR, type Vector } from '../spatial/transform.js';
import { volumeTouches, type Volume } from '../spatial/volumes.js';
import type { Actor, ActorFields } from './actor.js';
import type { Actors } from './actors.js';
import type { ColliderFields, Colliders } from './colliders.js';

interface Occupant {
  readonly actor: Actor;
  collider: Collider | null;
  body: Body;
  extents: Vector;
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

/** Finds actors by where they are. Results are sorted, so the index never shows in them. */
export class Space {
  readonly #grid = new Grid<Occupant>();
  /** Made by the first query, so that a world which never asks pays nothing. */
  #slots: Map<Actor, Slot<Occupant>> | undefined;

  constructor(
    private readonly actors: Actors,
    private readonly colliders: Colliders,
  ) {
    actors.addAspect<ActorFields & ColliderFields>({
      spawned: (actor) => this.#reshape(actor),
      updated: (actor, { location, rotation, collider }) =>
        (location || rotation || collider !== undefined) && this.#reshape(actor),
    });
    actors.destroyed.listen((actor) => {
      const slot = this.#slots?.get(actor);
      if (slot) this.#grid.remove(slot);
      this.#slots?.delete(actor);
    });
  }

  bodyOf(actor: Actor): Body {
    return (
      this.#slots?.get(actor)?.item.body ?? bodyOf(this.colliders.of(actor), actor.location, actor.rotation)
    );
  }

  /** For movement, which changes nothing else about an actor. */
  moveTo(actor: Actor, location: Vector): void {
    actor.location = location;
    this.actors.touch(actor);
    const slot = this.#slots?.get(actor);
    if (!slot) return;
    slot.item.body = movedTo(slot.item.body, location);
    this.#grid.place(slot, location, slot.item.extents);
  }

  /** Every actor that the shape touches and that does not ignore the channel, by id. */
  overlap(shape: Body | Volume, channel: string): Actor[] {
    const half = 'core' in shape ? extentsOf(shape) : { x: shape.reach, y: shape.reach, z: shape.reach };
    const found: Occupant[] = [];
    this.#built().search({ center: shape.center, half, direction: ZERO_VECTOR, length: 0 }, (occupant) => {
      if (occupant.collider && responseOf(occupant.collider, channel) === 'Ignore') return;
      if ('core' in shape ? bodiesTouch(shape, occupant.body) : volumeTouches(shape, occupant.body))
        found.push(occupant);
    });
    return found.sort(byId).map(({ actor }) => actor);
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
      const hit = { ...contact, actor, isBlocking: response === 'Block' };
      if (!hit.isBlocking) overlaps.push(hit);
      else if (!blocker || nearestFirst(hit, blocker) < 0) blocker = hit;
      probe.length = Math.min(length, (blocker?.distance ?? length) + TOUCHING);
    });
    const last = blocker?.distance ?? length;
    return [
      ...overlaps.filter(({ distance }) => distance <= last).sort(nearestFirst),
      ...(blocker ? [blocker] : []),
    ];
  }

  #built(): Grid<Occupant> {
    if (this.#slots) return this.#grid;
    this.#slots = new Map();
    for (const actor of this.actors.all()) this.#reshape(actor);
    return this.#grid;
  }

  #reshape(actor: Actor): void {
    if (!this.#slots) return;
    const collider = this.colliders.of(actor);
    const body = bodyOf(collider, actor.location, actor.rotation);
    const occupant = { actor, collider, body, extents: extentsOf(body) };
    const slot = this.#slots.get(actor) ?? new Slot(occupant);
    this.#slots.set(actor, slot);
    this.#grid.place(slot, actor.location, Object.assign(slot.item, occupant).extents);
  }
}

function nearestFirst(first: Hit, second: Hit): number {
  return first.distance - second.distance || byId(first, second);
}
