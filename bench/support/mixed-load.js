import { once } from 'node:events';
import { request } from 'node:http';
import { io } from 'socket.io-client';
import { call } from './servers.js';
import { makeWorld, runBatch, SPACING } from './worlds.js';

const HEROES = 100;
const VISITORS = 20;
const AGENTS = 50;
const SUBSCRIBERS = 5;

/** Sets the sample game up, and returns the function that plays one round. Each leaves as much as it found. */
export async function prepareMixedLoad(scope, server) {
  const durable = await makeWorld(server, HEROES);
  const live = await makeWorld(server, HEROES, { clock: 'Realtime' });
  const streamOf = (world) => world.slice(world.indexOf('worlds/'));
  for (let count = 0; count < SUBSCRIBERS; count += 1) {
    const socket = await subscribe(server, ['control', streamOf(durable), streamOf(live)]);
    scope.defer(() => socket.close());
  }
  let round = 0;

  return async ({ keepsVisitors = false } = {}) => {
    round += 1;
    const keyed = (what) => ({ 'idempotency-key': `${what}-${round}` });
    const targetState = round % 2 === 0 ? 'Active' : 'Registered';
    const match = { id: `match-${round}`, experience: 'Deathmatch', durable: round % 2 === 0 };
    await Promise.all([
      call('PUT', `${server}/v1/features/Winter/target-state`, { targetState }, keyed('winter')),
      call('PUT', `${server}/v1/agents/agent-${round % AGENTS}`, {
        bootId: `boot-${round}`,
        ttlSeconds: 3600,
      }),
      runBatch(durable, visit(round, keepsVisitors)),
      call('PATCH', `${live}/actors/hero-0`, { velocity: { y: -1 - (round % 100) } }, keyed('walk')),
      call('POST', `${server}/v1/worlds`, match).then(() =>
        call('DELETE', `${server}/v1/worlds/${match.id}`),
      ),
      subscribe(server, ['control', streamOf(live)]).then((socket) => socket.close()),
      call('GET', `${server}/v1/events?limit=20`),
      glanceAtEvents(server),
    ]);
  };
}

/** Players with ids that never come again arrive, are poisoned, and leave. */
function visit(round, keepsVisitors) {
  const ids = Array.from({ length: VISITORS }, (_, index) => `visitor-${round}-${index}`);
  return [
    ...ids.flatMap((id, index) => [
      { type: 'spawnActor', id, class: 'ArenaPlayer', location: { x: index * SPACING, y: -SPACING } },
      { type: 'applyEffect', actor: id, effect: 'Poison' },
    ]),
    { type: 'step', seconds: 1 },
    ...(keepsVisitors ? [] : ids.map((actor) => ({ type: 'destroyActor', actor }))),
  ];
}

async function subscribe(server, streams) {
  const socket = io(server, { transports: ['websocket'], forceNew: true, reconnection: false });
  await new Promise((resolve, reject) => socket.once('connect', resolve).once('connect_error', reject));
  for (const stream of streams) {
    const { ok, error } = await socket.emitWithAck('subscribe', { stream, mode: 'CurrentAndFuture' });
    if (!ok) throw new Error(`A subscription was refused: ${error.detail}`);
  }
  return socket;
}

async function glanceAtEvents(server) {
  const asking = request(`${server}/v1/events`, { headers: { accept: 'text/event-stream' } }).end();
  const [response] = await once(asking, 'response');
  await once(response, 'data');
  response.destroy();
}
