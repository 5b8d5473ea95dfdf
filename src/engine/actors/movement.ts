import type { Ticker } from '../kernel/clock.js';
import { bySerial } from '../kernel/records.js';
import { travel } from '../spatial/transform.js';
import { dot, lengthOf, scale } from '../spatial/vector.js';
import type { ActorLayers } from './actor-commands.js';
import type { Actor } from './actor.js';
import { Colliders } from './colliders.js';
import { Space, type Hit } from './space.js';

const MOVEMENT_CHANNEL = 'pawn';

export interface SpaceLayers extends ActorLayers {
  readonly colliders: Colliders;
  readonly space: Space;
}

export function addSpaceLayers<Lower extends ActorLayers>(lower: Lower): Lower & SpaceLayers {
  const colliders = new Colliders(lower.kernel, lower.actors);
  const layers = { ...lower, colliders, space: new Space(lower.actors, colliders) };
  lower.kernel.clock.addTicker(movementOf(layers));
  return layers;
}

/** Moves each actor by its velocity, oldest first. Only a stop is announced, since a client can work out the rest. */
function movementOf(layers: SpaceLayers): Ticker {
  const { actors, space } = layers;
  return {
    name: 'movement',
    load: () => actors.moving.size,
    tick(seconds) {
      for (const actor of oldestFirst(actors.moving)) {
        if (space.advanceIfClear(actor, seconds)) continue;
        const hit = findBlocker(layers, actor, seconds);
        if (hit?.distance === 0) continue;
        space.moveTo(
          actor,
          travel(actor.location, actor.velocity, hit ? hit.distance / lengthOf(actor.velocity) : seconds),
        );
        if (hit) actors.emit('actor.blocked', actor, { by: hit.actor.id, location: actor.location });
      }
    },
  };
}

/** They are usually in order already, and seeing that costs far less than a sort. */
function oldestFirst(actors: ReadonlySet<Actor>): Actor[] {
  const list = [...actors];
  let last = -Infinity;
  for (const { serial } of list) {
    if (serial < last) return list.sort(bySerial);
    last = serial;
  }
  return list;
}

/** An actor that is already inside another may leave it, and may not go deeper. */
function findBlocker({ space }: SpaceLayers, actor: Actor, seconds: number): Hit | undefined {
  const speed = lengthOf(actor.velocity);
  if (speed === 0) return undefined;
  const direction = scale(actor.velocity, 1 / speed);
  return space.trace({
    body: space.bodyOf(actor),
    direction,
    length: speed * seconds,
    channel: MOVEMENT_CHANNEL,
    skips: (other) => other === actor,
    forgives: ({ isPenetrating, normal }) => isPenetrating && dot(normal, direction) > -1e-9,
  })[0];
}
