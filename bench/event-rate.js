import { once } from 'node:events';
import WebSocket from 'ws';
import { startSide } from './support/engine-process.js';
import { alternate, atLeast, beside, describe } from './support/measure.js';
import { startGameplane, startProcess } from './support/servers.js';
import { Arrivals, subscribe } from './support/subscriber.js';
import { makeArena, runBatch, setShield } from './support/worlds.js';

const SUBSCRIBERS = 1000;
const EVENTS_IN_A_BATCH = 20;
const BATCHES_IN_A_ROUND = 20;
const BARE = new URL('./support/ws-server.js', import.meta.url);

export async function run(scope) {
  const side = (name, url) => startSide(scope, import.meta.url, { name, url });
  const world = await makeArena(await startGameplane(scope), EVENTS_IN_A_BATCH, { durable: false });
  const { ws, gameplane } = await alternate(
    { ws: await side('ws', await startProcess(scope, BARE, [])), gameplane: await side('gameplane', world) },
    { warmUp: 3, rounds: 11 },
  );
  return {
    title: `events delivered to ${SUBSCRIBERS} subscribers, in batches of ${EVENTS_IN_A_BATCH}`,
    rows: { 'bare ws': describe(ws, 'a second'), gameplane: describe(gameplane, 'a second') },
    checks: [
      beside('bare ws', 'Events delivered a second', 1, atLeast(gameplane.median / ws.median, 0.8, 'x')),
    ],
  };
}

const SUBSCRIBING = {
  ws(url, onEvents) {
    const socket = new WebSocket(url.replace('http', 'ws'));
    socket.addEventListener('message', ({ data }) => onEvents(JSON.parse(data).events));
    return once(socket, 'open');
  },
  gameplane(url, onEvents) {
    const { origin, pathname } = new URL(url);
    return subscribe(origin, { stream: pathname.replace('/v1/', '') }, onEvents);
  },
};

export async function prepare({ name, url }) {
  const arrivals = new Arrivals(SUBSCRIBERS);
  for (let index = 0; index < SUBSCRIBERS; index += 1) {
    let received = 0;
    await SUBSCRIBING[name](url, (events) => arrivals.hear(index, (received += events.length)));
  }
  let batches = 0;
  // Each batch is sent when the last has been answered, so the servers are never ahead by more than a round.
  const sendRound = async () => {
    for (let count = 0; count < BATCHES_IN_A_ROUND; count += 1) {
      batches += 1;
      await runBatch(
        url,
        Array.from({ length: EVENTS_IN_A_BATCH }, (_, player) => setShield(player, 100 + batches)),
      );
    }
  };
  return async () => {
    const ms = await arrivals.timeMs((batches + BATCHES_IN_A_ROUND) * EVENTS_IN_A_BATCH, sendRound);
    return (SUBSCRIBERS * BATCHES_IN_A_ROUND * EVENTS_IN_A_BATCH * 1000) / ms;
  };
}
