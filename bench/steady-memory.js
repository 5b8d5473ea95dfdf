import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { atLeast, atMost, inTime, labelled, summarize } from './support/measure.js';
import { prepareMixedLoad } from './support/mixed-load.js';
import { call, startGameplane } from './support/servers.js';

const SECONDS = Number(process.env.STEADY_SECONDS ?? 600);
const ROUND_MS = 100;
/** In the second half. The first and the last few of them are compared. */
const READINGS = 30;
const READINGS_AT_AN_END = 5;
const MOST_HEAP_GROWTH_MB = 2;
const MOST_RESIDENT_GROWTH_PERCENT = 5;
// With fewer, a small leak would stay under the limits.
const FEWEST_ROUNDS = 500;
const LEAKING_ROUNDS = 100;
// Small, so that the histories are full long before the second half.
const HISTORY_EVENTS = '1000';

export async function run(scope) {
  if (!(SECONDS > 0)) throw new Error('STEADY_SECONDS must be a number above 0');
  const urlFile = join(scope.folder(), 'probe-url');
  const probe = new URL(`./support/heap-probe.js?urlFile=${encodeURIComponent(urlFile)}`, import.meta.url);
  const server = await startGameplane(
    scope,
    ['--max-workers', '1', '--max-history-events', HISTORY_EVENTS],
    // Bytecode that is dropped with age would hide a leak of the same size.
    ['--no-flush-bytecode', '--expose-gc', '--import', probe.href],
  );
  const playRound = await prepareMixedLoad(scope, server);
  let rounds = 0;
  const read = async () => {
    const { main, worker } = JSON.parse(
      await inTime(call('GET', readFileSync(urlFile, 'utf8')), 'A reading'),
    );
    const [, resident] = /^process_resident_memory_bytes (\d+)$/m.exec(
      await call('GET', `${server}/metrics`),
    );
    return { rounds, main: main / 1e6, worker: worker / 1e6, resident: Number(resident) / 1e6 };
  };

  const startMs = performance.now();
  const readings = [];
  // The first half is read too, so that forced collections are nothing new in the second.
  while (readings.length < 2 * READINGS) {
    const dueMs = startMs + ((readings.length + 1) * SECONDS * 1000) / (2 * READINGS);
    for (; performance.now() < dueMs; rounds += 1)
      await Promise.all([inTime(playRound(), 'A round'), sleep(ROUND_MS)]);
    readings.push(await read());
  }
  const half = readings.slice(READINGS);
  const [before, after] = [half.slice(0, READINGS_AT_AN_END), half.slice(-READINGS_AT_AN_END)].map(mediansOf);

  for (let round = 0; round < LEAKING_ROUNDS; round += 1) await playRound({ keepsVisitors: true });
  const control = checkHeaps(after, await read());
  const span = (part) => `${before[part].toFixed(1)} to ${after[part].toFixed(1)} MB`;
  return {
    title: `memory over the second half of ${SECONDS} s of mixed load`,
    rows: { 'main thread': span('main'), 'worker thread': span('worker'), resident: span('resident') },
    checks: [
      labelled('heap', checkHeaps(before, after)),
      labelled(
        'resident',
        atMost((after.resident / before.resident - 1) * 100, MOST_RESIDENT_GROWTH_PERCENT, '%'),
      ),
      labelled('load', atLeast(after.rounds - before.rounds, FEWEST_ROUNDS, ' rounds')),
      {
        isMet: !control.isMet,
        text: `a planted leak must miss within ${LEAKING_ROUNDS} rounds: ${control.text}`,
      },
    ],
  };
}

function mediansOf(readings) {
  const medianOf = (part) => summarize(readings.map((reading) => reading[part])).median;
  return Object.fromEntries(Object.keys(readings[0]).map((part) => [part, medianOf(part)]));
}

/** Of the thread that grew more, so that one which shrinks hides nothing. */
function checkHeaps(before, after) {
  return atMost(Math.max(after.main - before.main, after.worker - before.worker), MOST_HEAP_GROWTH_MB, ' MB');
}
