import { startSide } from './support/engine-process.js';
import { rateOf } from './support/http-load.js';
import { alternate, atLeast, beside, describe } from './support/measure.js';
import { startGameplane } from './support/servers.js';
import { makeArena, runBatch, setShield } from './support/worlds.js';

const CALLERS = 8;
const COMMANDS = 100;
const ROUND_MS = 1000;

export async function run(scope) {
  const server = await startGameplane(scope);
  const side = async (durable) =>
    startSide(scope, import.meta.url, await makeArena(server, CALLERS * COMMANDS, { durable }));
  const { durable, inMemory } = await alternate(
    { durable: await side(true), inMemory: await side(false) },
    { warmUp: 3, rounds: 9 },
  );
  const check = atLeast(durable.median / inMemory.median, 0.5, 'x');
  return {
    title: `commands from ${CALLERS} callers in batches of ${COMMANDS}, each for another actor`,
    rows: { 'not durable': describe(inMemory, 'a second'), durable: describe(durable, 'a second') },
    checks: [beside('the same, not durable', 'Batched commands, durable', 0.8, check)],
  };
}

export function prepare(world) {
  let base = 100;
  const callers = Array.from({ length: CALLERS }, (_, caller) => () => {
    base += 1;
    return runBatch(
      world,
      Array.from({ length: COMMANDS }, (_, index) => setShield(caller * COMMANDS + index, base)),
    );
  });
  return async () => COMMANDS * (await rateOf(callers, ROUND_MS));
}
