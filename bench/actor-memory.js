import { CombatWorld } from './support/combat-world.js';
import { startSide } from './support/engine-process.js';
import { atMost, expectCount } from './support/measure.js';

const FIGHTERS = 100_000;
const PERIOD_SECONDS = 1.5;

export async function run(scope) {
  const take = await startSide(scope, import.meta.url, FIGHTERS);
  return {
    title: 'heap for an actor with 8 attributes, 4 abilities and 2 effects (engine alone)',
    rows: {},
    checks: [atMost(await take(), 4000, ' bytes')],
  };
}

export async function prepare(fighters) {
  const world = await CombatWorld.create(PERIOD_SECONDS);
  return () => {
    const before = liveBytes();
    world.populate(fighters);
    // Each periodic effect ticks, so that what a tick leaves behind is counted.
    world.run({ type: 'step', seconds: PERIOD_SECONDS });
    const grown = liveBytes() - before;
    // Reading the world afterwards also keeps it from being collected.
    const { attributes, abilities, effects, tags } = world.readActor('fighter-0').abilitySystem;
    expectCount('attributes', Object.keys(attributes).length, 8);
    expectCount('abilities', abilities.length, 4);
    expectCount('effects', effects.length, 2);
    expectCount('tags', Object.keys(tags).length, 1);
    return grown / fighters;
  };
}

function liveBytes() {
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}
