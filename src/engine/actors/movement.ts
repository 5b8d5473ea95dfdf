import * as z from 'zod';
import type { Ticker } from '../kernel/clock.js';
import { travel } from '../spatial/transform.js';
import { dot, lengthOf, scale } from '../spatial/vector.js';
import type { ActorLayers } from './actor-commands.js';
import { ActorPart } from './actor-part.js';
import type { Actor, ActorFields } from './actor.js';
import { Colliders } from './colliders.js';
import { MOVEMENT_CHANNEL } from '../spatial/collider.js';
import { Space, type Hit } from './space.js';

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

/** Moves each actor by its velocity, oldest first. Only a stop and its end are announced, since a client can work out the rest. */
function movementOf(layers: SpaceLayers): Ticker {
  const { kernel, actors, space } = layers;
  const blocked = new ActorPart<true>(kernel, actors, 'blocked', z.literal(true), () => true);
  actors.addAspect<ActorFields>({
    updated: (actor, { location, velocity }) => (location ?? velocity) && blocked.clear(actor),
    describe: (actor) => ({ blocked: blocked.get(actor) ?? false }),
  });
  return {
    name: 'movement',
    load: () => actors.movingCount,
    tick(seconds) {
      for (const actor of actors.moving) {
        const hit = space.advanceIfClear(actor, seconds)
          ? undefined
          : advanceToBlocker(layers, actor, seconds);
        if (hit) {
          if (hit.distance === 0 && blocked.get(actor)) continue;
          blocked.set(actor, true);
          actors.emit('actor.blocked', actor, { by: hit.actor.id, location: actor.location });
        } else if (blocked.get(actor)) {
          blocked.clear(actor);
          actors.emit('actor.unblocked', actor, { location: actor.location });
        }
      }
    },
  };
}

function advanceToBlocker(layers: SpaceLayers, actor: Actor, seconds: number): Hit | undefined {
  const { location, velocity } = actor;
  const hit = findBlocker(layers, actor, seconds);
  if (hit?.distance !== 0)
    layers.space.moveTo(actor, travel(location, velocity, hit ? hit.distance / lengthOf(velocity) : seconds));
  return hit;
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
