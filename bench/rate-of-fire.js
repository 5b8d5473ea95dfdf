import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { runnerImport } from 'vite';
import { createClient } from '../dist/src/client/index.js';
import { play } from '../dist/src/client/world/prediction/index.js';
import { atLeast, labelled } from './support/measure.js';
import { startGameplane } from './support/servers.js';

const SECONDS = 12;
const ROUND_TRIP_MS = 200;
/** With the first, several shots are under way at once. With the second, each is confirmed before the next. */
const COOLDOWNS = { Rifle: 0.1, Pistol: 0.3 };
const SIDES = {
  'no latency': { delayMs: 0, predicts: true },
  [`${ROUND_TRIP_MS} ms`]: { delayMs: ROUND_TRIP_MS / 2, predicts: true },
  'with jitter': { delayMs: ROUND_TRIP_MS / 2 - 10, jitterMs: 20, predicts: true },
  unpredicted: { delayMs: ROUND_TRIP_MS / 2, predicts: false },
};
const PROXY = fileURLToPath(new URL('../test/support/proxy.ts', import.meta.url));

export async function run(scope) {
  const url = await startGameplane(scope, ['--project', writeProject(scope.folder())]);
  const admin = createClient({ url });
  scope.defer(() => admin.close());
  await admin.createWorld({ id: 'range', experience: 'Range' });
  const { startProxy } = (await runnerImport(PROXY, { configFile: false, logLevel: 'silent' })).module;

  const shooters = [];
  for (const [side, { predicts, ...weather }] of Object.entries(SIDES)) {
    const proxy = await startProxy({ target: url, ...weather });
    scope.defer(() => proxy.close());
    const client = createClient({ url: proxy.url, key: (await admin.addPlayer({ world: 'range' })).token });
    scope.defer(() => client.close());
    shooters.push({ side, predicts, player: await play(client, 'range') });
  }
  // All fire at the same time, so that the machine's noise falls on each alike.
  const rates = await Promise.all(
    shooters.map(({ player, predicts }) =>
      Promise.all(Object.keys(COOLDOWNS).map((gun) => holdTrigger(player, gun, predicts))),
    ),
  );

  const [free, delayed] = rates;
  const describe = (perGun) =>
    perGun
      .map((rate, index) => `${rate.toFixed(2)} with a cooldown of ${Object.values(COOLDOWNS)[index]} s`)
      .join(', ');
  return {
    title: 'shots a second that the server accepts from a held trigger, by round trip',
    rows: Object.fromEntries(shooters.map(({ side }, index) => [side, describe(rates[index])])),
    checks: Object.values(COOLDOWNS).map((seconds, index) =>
      labelled(`${seconds} s`, atLeast(delayed[index] / free[index], 0.95, 'x')),
    ),
  };
}

/** Without prediction, it fires once the server has said that the cooldown is over. */
async function holdTrigger(player, gun, predicts) {
  const times = [];
  player.mirror.on('event', ({ type, time, data }) => {
    if (type === 'ability.committed' && data.ability === gun) times.push(time);
  });
  const isCooling = () => Object.hasOwn(player.mirror.systemOf(player.id).tags, `Cooldown.${gun}`);
  let last;
  for (const endMs = performance.now() + SECONDS * 1000; performance.now() < endMs; await sleep(1)) {
    if (predicts && player.cooldownOf(gun) === 0) last = player.activate(gun);
    else if (!predicts && !isCooling()) await player.activate(gun);
  }
  await last;
  if (times.some((time, index) => time - times[index - 1] < COOLDOWNS[gun] - 1e-6))
    throw new Error(`The server let a ${gun} beat its cooldown`);
  return (times.length - 1) / (times.at(-1) - times[0]);
}

function writeProject(folder) {
  const each = (define) =>
    Object.fromEntries(Object.entries(COOLDOWNS).map(([gun, seconds]) => [gun, define(gun, seconds)]));
  const definitions = {
    tags: Object.keys(COOLDOWNS).map((gun) => `Cooldown.${gun}`),
    effects: each((gun, duration) => ({
      duration,
      components: [{ type: 'TargetTags', tags: [`Cooldown.${gun}`] }],
    })),
    abilities: each((gun) => ({ cooldown: gun, steps: [{ type: 'Commit' }] })),
    actorClasses: {
      Shooter: { extends: 'PlayerState', abilitySystem: { abilities: Object.keys(COOLDOWNS) } },
    },
    experiences: { Range: { playerState: 'Shooter' } },
  };
  mkdirSync(join(folder, 'Content'));
  writeFileSync(join(folder, 'Content', 'Range.gameplay.json'), JSON.stringify(definitions));
  return folder;
}
