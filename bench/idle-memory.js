import { setTimeout as sleep } from 'node:timers/promises';
import { atMost, describe, summarize } from './support/measure.js';
import { Scope } from './support/scope.js';
import { call, startGameplane } from './support/servers.js';

const STARTS = 3;
const IDLE_MS = 3000;

export async function run() {
  const samples = [];
  while (samples.length < STARTS) samples.push(await Scope.around(measureMegabytes));
  return {
    title: `resident memory of the sample game's server, ${IDLE_MS / 1000} s after it is ready`,
    rows: { gameplane: describe(summarize(samples), 'MB') },
    checks: [atMost(Math.max(...samples), 200, ' MB')],
  };
}

async function measureMegabytes(scope) {
  const url = await startGameplane(scope);
  await sleep(IDLE_MS);
  const [, bytes] = /^process_resident_memory_bytes (\d+)$/m.exec(await call('GET', `${url}/metrics`));
  return Number(bytes) / 1e6;
}
