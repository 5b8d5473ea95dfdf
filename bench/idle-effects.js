import { CombatWorld, TICK_RATE } from './support/combat-world.js';
import { startSide } from './support/engine-process.js';
import { alternate, atMost, cpuTimeUs, describe, expectCount } from './support/measure.js';

const MOVERS = 10;
const TICKS = 90_000;
// Longer than all the rounds together.
const PERIOD_SECONDS = 500_000;

export async function run(scope) {
  const side = (fighters) => startSide(scope, import.meta.url, fighters);
  const { few, many } = await alternate(
    { few: await side(1000), many: await side(100_000) },
    { warmUp: 4, rounds: 21 },
  );
  return {
    title: `CPU time of one tick, with ${MOVERS} actors moving among those whose effects are not due (engine alone)`,
    rows: { '1,000 waiting': describe(few, 'ns'), '100,000 waiting': describe(many, 'ns') },
    checks: [atMost(many.median / few.median, 2, 'x')],
  };
}

export async function prepare(fighters) {
  const world = await CombatWorld.create(PERIOD_SECONDS);
  world.populate(fighters);
  for (let index = 0; index < MOVERS; index += 1)
    world.run({ type: 'spawnActor', id: `mover-${index}`, class: 'Character', velocity: { x: TICK_RATE } });

  return (round) => {
    const spentUs = cpuTimeUs(() => world.run({ type: 'step', seconds: TICKS / TICK_RATE }));
    // A mover goes one centimetre a tick.
    expectCount('ticks', Math.round(world.readActor('mover-0').location.x) - round * TICKS, TICKS);
    expectCount('waiting effects', world.readActor('fighter-0').abilitySystem.effects.length, 2);
    return (spentUs * 1000) / TICKS;
  };
}
