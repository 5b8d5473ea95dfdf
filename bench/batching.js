import { alternate, atLeast, describe, labelled, timeMs } from './support/measure.js';
import { call, startGameplane } from './support/servers.js';
import { makeWorld, runBatch } from './support/worlds.js';

const COMMANDS = 500;

export async function run(scope) {
  const server = await startGameplane(scope);
  const durable = await compare(await makeWorld(server, COMMANDS, { durable: true }));
  const inMemory = await compare(await makeWorld(server, COMMANDS, { durable: false }));
  const check = (label, { single, batched }) =>
    labelled(label, atLeast(batched.median / single.median, 10, 'x'));
  return {
    title: `${COMMANDS} actor updates from one caller, a request each or in one batch`,
    rows: {
      'durable, single': describe(durable.single, 'a second'),
      'durable, batch': describe(durable.batched, 'a second'),
      'memory, single': describe(inMemory.single, 'a second'),
      'memory, batch': describe(inMemory.batched, 'a second'),
    },
    checks: [check('durable', durable), check('in memory', inMemory)],
  };
}

/** Both sides move the same actors of the same world, each time to a new place. */
function compare(world) {
  let x = 0;
  const rateOf = (send) => async () => {
    const moves = Array.from({ length: COMMANDS }, (_, index) => ({
      actor: `hero-${index}`,
      location: { x: (x += 1) },
    }));
    return (COMMANDS * 1000) / (await timeMs(() => send(moves)));
  };
  const single = rateOf(async (moves) => {
    for (const { actor, location } of moves) await call('PATCH', `${world}/actors/${actor}`, { location });
  });
  const batched = rateOf((moves) =>
    runBatch(
      world,
      moves.map((move) => ({ type: 'updateActor', ...move })),
    ),
  );
  return alternate({ single, batched }, { warmUp: 4, rounds: 11 });
}
