import { Brawl, loadArena } from './support/brawl.js';
import { startSide } from './support/engine-process.js';
import { TICK_RATE } from './support/engine-world.js';
import { alternate, cpuTimeUs, describe } from './support/measure.js';

const MATCHES = 20;
const SECONDS_IN_A_ROUND = 1;

export async function run(scope) {
  let played;
  const side = async (durable) => {
    const take = await startSide(scope, import.meta.url, durable);
    return async () => {
      const { busyMs, ...tally } = await take();
      played = tally;
      if (tally.moves === 0 || tally.casts === 0) throw new Error('The players do not move or do not cast');
      return 1000 / busyMs;
    };
  };
  const { inMemory, durable } = await alternate(
    { inMemory: await side(false), durable: await side(true) },
    { warmUp: 10, rounds: 11 },
  );
  if (played.deaths === 0) throw new Error('Nobody died, so the attacks do not land');
  return {
    title: '16-player matches of Brawl that one core holds at 30 ticks a second (engine alone)',
    rows: {
      'in memory': describe(inMemory, 'matches'),
      'saved each tick': describe(durable, 'matches'),
      'a second of one': Object.entries(played)
        .map(([what, count]) => `${count.toFixed(1)} ${what}`)
        .join(', '),
    },
    checks: [],
  };
}

/** The matches take turns, a tick each, so that none has the processor's caches to itself. */
export async function prepare(durable) {
  const arena = await loadArena();
  const tally = { commands: 0, moves: 0, casts: 0, deaths: 0, events: 0, bytes: 0 };
  const matches = Array.from({ length: MATCHES }, (_, seed) => new Brawl(arena, { seed, durable }, tally));
  for (const what in tally) tally[what] = 0;
  let playedSeconds = 0;
  return () => {
    const spentUs = cpuTimeUs(() => {
      for (let tick = 0; tick < SECONDS_IN_A_ROUND * TICK_RATE; tick += 1)
        for (const match of matches) match.tick();
    });
    playedSeconds += MATCHES * SECONDS_IN_A_ROUND;
    const rates = Object.entries(tally).map(([what, count]) => [what, count / playedSeconds]);
    return { busyMs: spentUs / 1000 / MATCHES / SECONDS_IN_A_ROUND, ...Object.fromEntries(rates) };
  };
}
