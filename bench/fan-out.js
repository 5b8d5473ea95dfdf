import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { io } from 'socket.io-client';
import { alternate, atMost, describe } from './support/measure.js';
import { call, startGameplane, startProcess } from './support/servers.js';

const SUBSCRIBERS = 500;
const QUIET_MS = 50;
const FLOOR = new URL('./support/floor-server.js', import.meta.url);

export async function run(scope) {
  const floorUrl = await startProcess(scope, FLOOR, [join(scope.folder(), 'floor.db')]);
  const { floor, gameplane } = await alternate(
    {
      floor: await connectSide(scope, floorUrl),
      gameplane: await connectSide(scope, await startGameplane(scope), { stream: 'control' }),
    },
    { warmUp: 40, rounds: 121 },
  );
  return {
    title: `from a request to its event at the last of ${SUBSCRIBERS} subscribers`,
    rows: { floor: describe(floor, 'ms'), gameplane: describe(gameplane, 'ms') },
    checks: [atMost(gameplane.median / floor.median, 1.5, 'x')],
  };
}

/** Connects the subscribers, and returns the function that times one change. */
async function connectSide(scope, url, subscription) {
  let onChange;
  let lastBatchAtMs = 0;
  for (let count = 0; count < SUBSCRIBERS; count += 1) {
    const socket = io(url, { transports: ['websocket'], forceNew: true, reconnection: false });
    scope.defer(() => socket.close());
    await new Promise((resolve, reject) => socket.once('connect', resolve).once('connect_error', reject));
    if (subscription) await socket.emitWithAck('subscribe', subscription);
    socket.on('events', ({ events }) => {
      lastBatchAtMs = performance.now();
      const event = events.find(({ type }) => type === 'feature.target-changed');
      if (event) onChange(socket, event.data.to);
    });
  }

  return async (round) => {
    const targetState = round % 2 === 0 ? 'Active' : 'Registered';
    const reached = new Set();
    const arrival = new Promise((resolve) => {
      onChange = (socket, to) => {
        if (to === targetState && reached.add(socket).size === SUBSCRIBERS) resolve(performance.now());
      };
    });
    const startedAtMs = performance.now();
    const reply = call('PUT', `${url}/v1/features/Winter/target-state`, { targetState });
    const [arrivedAtMs] = await Promise.all([arrival, reply]);
    // The steps that follow a change must not run into the next round.
    do await sleep(QUIET_MS);
    while (performance.now() - lastBatchAtMs < QUIET_MS);
    return arrivedAtMs - startedAtMs;
  };
}
