import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { alternate, atMost, describe, timeMs } from './support/measure.js';
import { call, startGameplane } from './support/servers.js';
import { expectTrail, makeWorld, runBatch } from './support/worlds.js';

const WORLDS = 2 * Math.max(1, availableParallelism() - 1);
const HEROES = 500;
const QUIET_MS = 100;

export async function run(scope) {
  const url = await startGameplane(scope);
  const worlds = [];
  for (let count = 0; count < WORLDS; count += 1) worlds.push(await makeWalkingWorld(url));
  await call('POST', `${url}/v1/features/Winter/activate`);

  const timeKill = async (isSaturated) => {
    let isLoading = isSaturated;
    const load = worlds.map(async (world) => {
      while (isLoading) await call('POST', `${world}/step`, { seconds: 10 });
    });
    await sleep(QUIET_MS);
    const ms = await timeMs(async () => {
      const { state } = JSON.parse(
        await call('PUT', `${url}/v1/features/Winter/kill-switch`, { reason: 'A drill' }),
      );
      if (state !== 'Installed') throw new Error(`Winter is still ${state}`);
    });
    isLoading = false;
    await expectTrail(worlds[0], 'hero-0', false);
    await Promise.all(load);
    await call('DELETE', `${url}/v1/features/Winter/kill-switch`);
    await expectTrail(worlds[0], 'hero-0', true);
    return ms;
  };
  const { quiet, saturated } = await alternate(
    { quiet: () => timeKill(false), saturated: () => timeKill(true) },
    { warmUp: 4, rounds: 21 },
  );
  return {
    title: "the kill switch's answer, with two worlds on each worker",
    rows: { 'worlds at rest': describe(quiet, 'ms'), 'stepping flat out': describe(saturated, 'ms') },
    checks: [atMost(saturated.median / quiet.median, 3, 'x')],
  };
}

async function makeWalkingWorld(url) {
  const world = await makeWorld(url, HEROES, { durable: false });
  const walks = Array.from({ length: HEROES }, (_, index) => ({
    type: 'updateActor',
    actor: `hero-${index}`,
    velocity: { x: 100 },
  }));
  await runBatch(world, walks);
  return world;
}
