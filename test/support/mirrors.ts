import { locationAt, lastTickAt } from '../../src/client/world/actor-changes.js';
import type { MirroredActor, MirroredSystem, MirroredWorld } from '../../src/client/index.js';
import type { Json } from './client.js';

interface Copy {
  readonly world: MirroredWorld;
  readonly actors: ReadonlyMap<string, MirroredActor>;
  systemOf(actor: string): MirroredSystem | undefined;
}

/** All that a mirror knows at a time, less rounding errors and the order of what has none. */
export function contentsOf(copy: Copy, time: number): Json {
  const tick = lastTickAt(time, copy.world.tickRate);
  const actors = Array.from(copy.actors.values(), (actor) => {
    const {
      attributes = {},
      tags = {},
      effects = [],
      abilities = [],
      cues = [],
    } = copy.systemOf(actor.id) ?? {};
    const system = { attributes, tags, effects, abilities, cues: cues.toSorted() };
    return { ...actor, location: locationAt(actor, tick), locatedAt: undefined, system };
  });
  return rounded({ world: copy.world, actors });
}

export function rounded(value: unknown): Json {
  const round = (_key: string, each: unknown): unknown =>
    typeof each === 'number' && Math.abs(each) < 1e9 ? Math.round(each * 1000 + 0.123) / 1000 : each;
  return JSON.parse(JSON.stringify(value ?? null, round));
}
