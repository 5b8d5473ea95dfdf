import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { atMost } from './support/measure.js';
import { startProbedServer } from './support/probed-server.js';
import { expectTrail, makeWorld, runBatch, switchWinter } from './support/worlds.js';

const HEROES = 100;
const WARM_UP_CYCLES = 300;
const CYCLES = 1000;
const LEAKING_CYCLES = 500;
const TOLERANCE_KB = 250;
// Small, so that both histories are full long before the first measurement.
const HISTORY_EVENTS = '200';
const STEADY_HEAP = [
  // Bytecode that is dropped with age would hide a leak of the same size.
  '--no-flush-bytecode',
  // The compilers keep their data on the heap, and go on adding to it for thousands of cycles.
  '--max-opt=0',
];

// Once the world has a GameMode, each activation leaves the actors' ids behind.
const LEAKY_CODE = `
const kept = [];
export default ({ addAction }) => addAction({
  name: 'Leak',
  apply(_, world) {
    if (world.read({ type: 'listActors', class: 'GameMode' }).items.length > 0)
      kept.push(world.read({ type: 'listActors' }).items.map(({ id }) => id));
  },
});`;

export async function run(scope) {
  const { server, readHeaps } = await startProbedServer(
    scope,
    ['--project', writeProject(scope.folder()), '--max-history-events', HISTORY_EVENTS],
    STEADY_HEAP,
  );
  const world = await makeWorld(server, HEROES);
  const heapsAfter = async (cycles) => {
    for (let cycle = 0; cycle < cycles; cycle += 1) {
      for (const verb of ['activate', 'deactivate']) {
        await switchWinter(server, world, verb);
        await expectTrail(world, 'hero-0', verb === 'activate');
      }
    }
    return readHeaps();
  };

  const before = await heapsAfter(WARM_UP_CYCLES);
  const after = await heapsAfter(CYCLES);
  await runBatch(world, [{ type: 'spawnActor', class: 'GameMode' }]);
  const control = checkGrowth(after, await heapsAfter(LEAKING_CYCLES));
  const span = (thread) => `${(before[thread] / 1000).toFixed(0)} to ${(after[thread] / 1000).toFixed(0)} kB`;
  return {
    title: `heap after garbage collection, over ${CYCLES} cycles of Winter on ${HEROES} heroes`,
    rows: { 'main thread': span('main'), 'worker thread': span('worker') },
    checks: [
      checkGrowth(before, after),
      {
        isMet: !control.isMet,
        text: `a planted leak must miss within ${LEAKING_CYCLES} cycles: ${control.text}`,
      },
    ],
  };
}

/** Of the thread that grew more, so that one which shrinks hides nothing. */
function checkGrowth(before, after) {
  return atMost(Math.max(after.main - before.main, after.worker - before.worker) / 1000, TOLERANCE_KB, ' kB');
}

/** The sample game, with one more action in Winter. */
function writeProject(root) {
  cpSync(new URL('../examples/arena', import.meta.url), root, { recursive: true });
  mkdirSync(join(root, 'Source'), { recursive: true });
  writeFileSync(join(root, 'Source', 'gameplay.js'), LEAKY_CODE);
  const file = join(root, 'Plugins/GameFeatures/Seasons/Winter/Content/Winter.gameplay.yaml');
  const winter = parse(readFileSync(file, 'utf8'));
  writeFileSync(file, stringify({ ...winter, actions: [...winter.actions, { type: 'Leak' }] }));
  return root;
}
