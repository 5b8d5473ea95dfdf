import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { io } from 'socket.io-client';
import { startSide } from './support/engine-process.js';
import { alternate, atMost, beside, describe } from './support/measure.js';
import { call, startGameplane, startProcess } from './support/servers.js';
import { Arrivals } from './support/subscriber.js';
import { makeArena, setShield } from './support/worlds.js';

const PLAYERS = 500;
const TICK_RATE = 30;
const GOLDEN_RATIO = 0.618034;
const COLYSEUS = new URL('./colyseus/', import.meta.url);

export async function run(scope) {
  scope.node = process.env.NODE22_PATH ?? scope.node;
  const version = spawnSync(scope.node, ['-p', 'process.versions.node'], { encoding: 'utf8' }).stdout?.trim();
  if (!(Number.parseInt(version) >= 22))
    return { skipped: 'Colyseus needs Node 22. Run the benchmarks with it, or set NODE22_PATH.' };
  if (!existsSync(new URL('node_modules', COLYSEUS)))
    return { skipped: 'Colyseus is not installed. Run: npm ci --prefix bench/colyseus' };

  const side = (name, url) => startSide(scope, import.meta.url, { name, url });
  const room = await startProcess(scope, new URL('server.js', COLYSEUS), [String(TICK_RATE)]);
  const world = await makeArena(await startGameplane(scope), PLAYERS, { tickRate: TICK_RATE });
  const { colyseus, gameplane } = await alternate(
    { colyseus: await side('colyseus', room), gameplane: await side('gameplane', world) },
    { warmUp: 30, rounds: 121 },
  );
  const check = atMost(gameplane.median / colyseus.median, 1, 'x');
  return {
    title: `from a command until the last of ${PLAYERS} players sees the attribute, on Node ${version}`,
    rows: { Colyseus: describe(colyseus, 'ms'), gameplane: describe(gameplane, 'ms') },
    checks: [beside('Colyseus', 'A command to 500 players', 0.5, check)],
  };
}

export async function prepare({ name, url }) {
  const arrivals = new Arrivals(PLAYERS);
  const join = name === 'colyseus' ? (await import('./colyseus/players.js')).join : joinWorld;
  const command = await join(url, PLAYERS, (player, value) => arrivals.hear(player, value));
  return async (round) => {
    // Commands come at evenly spread moments of a tick.
    await sleep((1 + ((round * GOLDEN_RATIO) % 1)) * (1000 / TICK_RATE));
    return arrivals.timeMs(100 + round, () => command(100 + round));
  };
}

/** As `join` does for Colyseus. Each player has a token, so what it is sent is filtered for it. */
async function joinWorld(url, count, hear) {
  const { origin, pathname } = new URL(url);
  const world = pathname.split('/').at(-1);
  const connect = (auth) => io(origin, { auth, transports: ['websocket'], forceNew: true });
  for (let index = 0; index < count; index += 1) {
    const { token } = JSON.parse(await call('POST', `${url}/actors/player-${index}/player-tokens`));
    const socket = connect({ token }).on('events', ({ events }) => {
      for (const { type, data } of events) if (type === 'attribute.changed') hear(index, data.current);
    });
    await socket.emitWithAck('subscribe', { stream: `worlds/${world}` });
  }
  const commander = connect({});
  return (value) => commander.emitWithAck('commands', { world, commands: [setShield(0, value)] });
}
