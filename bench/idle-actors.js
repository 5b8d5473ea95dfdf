import { alternate, atMost, describe, timeMs } from './support/measure.js';
import { call, startGameplane } from './support/servers.js';
import { makeWorld, readActor, runBatch, SPACING } from './support/worlds.js';

const MOVERS = 10;
const TICK_RATE = 30;
// Long enough that the request and its flush are a small part of the time.
const TICKS = 90_000;

export async function run(scope) {
  const { few, many } = await alternate(
    { few: await prepareSide(scope, 1000), many: await prepareSide(scope, 100_000) },
    { warmUp: 4, rounds: 21 },
  );
  return {
    title: `one tick, with ${MOVERS} actors moving among the idle ones`,
    rows: { '1,000 idle': describe(few, 'ns'), '100,000 idle': describe(many, 'ns') },
    checks: [atMost(many.median / few.median, 2, 'x')],
  };
}

/** Each side has its own server, so that the small world does not pay for the large one's heap. */
async function prepareSide(scope, idle) {
  const world = await makeWorld(await startGameplane(scope), idle, { tickRate: TICK_RATE });
  const mover = { type: 'spawnActor', class: 'Hero', velocity: { x: TICK_RATE } };
  await runBatch(
    world,
    Array.from({ length: MOVERS }, (_, index) => ({
      ...mover,
      id: `mover-${index}`,
      location: { y: (index + 0.5) * SPACING },
    })),
  );

  return async (round) => {
    const elapsedMs = await timeMs(() => call('POST', `${world}/step`, { seconds: TICKS / TICK_RATE }));
    // A mover goes one centimetre a tick.
    const ticked = Math.round((await readActor(world, 'mover-0')).location.x) - round * TICKS;
    if (ticked !== TICKS) throw new Error(`${ticked} of ${TICKS} ticks ran`);
    return (elapsedMs * 1e6) / TICKS;
  };
}
