import type { Ticker } from '../kernel/clock.js';
import { travel } from '../spatial/transform.js';
import type { Actors } from './actors.js';

/** Moves each actor by its velocity. That emits nothing, since a client can work it out. */
export function movementOf(actors: Actors): Ticker {
  return {
    name: 'movement',
    load: () => actors.moving.size,
    tick(seconds) {
      for (const actor of actors.moving) {
        actor.location = travel(actor.location, actor.velocity, seconds);
        actors.touch(actor);
      }
    },
  };
}
