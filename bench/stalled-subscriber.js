import { once } from 'node:events';
import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { io } from 'socket.io-client';
import { alternate, atMost, describe, expectCount, summarize } from './support/measure.js';
import { Scope } from './support/scope.js';
import { call, startGameplane } from './support/servers.js';

const SUBSCRIBERS = 50;
const CHANGES_IN_A_ROUND = 10;
const QUIET_MS = 20;
const SETTLE_MS = 300;
// Each is half a megabyte. Together they are several times what the system buffers for a connection.
const BACKLOG_EVENTS = 40;
const LARGE_POLICY = {
  rules: Array.from({ length: 500 }, () => ({ match: 'Nothing', allow: true, reason: 'x'.repeat(1000) })),
};

export async function run(scope) {
  const url = await startGameplane(scope);
  const { cursor } = JSON.parse(await call('GET', `${url}/v1/features`));
  for (let count = 0; count < BACKLOG_EVENTS; count += 1) await call('PUT', `${url}/v1/policy`, LARGE_POLICY);
  await call('PUT', `${url}/v1/policy`, {});
  const timeChanges = await connectHealthy(scope, url);

  const round = (stalls) => () =>
    Scope.around(async (inner) => {
      const connections = stalls ? await stall(inner, url, cursor) : [];
      await sleep(SETTLE_MS);
      const ms = await timeChanges();
      const [, sockets] = /^gameplane_subscribed_sockets (\d+)$/m.exec(await call('GET', `${url}/metrics`));
      expectCount('subscribed sockets', Number(sockets), SUBSCRIBERS + Number(stalls));
      expectCount(
        'stalled readers that read on',
        connections.filter(({ bytesRead }) => bytesRead > 2e6).length,
        0,
      );
      return ms;
    });
  const { alone, stalled } = await alternate(
    { alone: round(false), stalled: round(true) },
    { warmUp: 4, rounds: 21 },
  );
  return {
    title: `from a request to its event at the last of ${SUBSCRIBERS} subscribers, beside two that never read`,
    rows: { 'none stalled': describe(alone, 'ms'), 'two stalled': describe(stalled, 'ms') },
    checks: [atMost(stalled.median / alone.median, 1.2, 'x')],
  };
}

async function connect(scope, url) {
  const socket = io(url, { transports: ['websocket'], forceNew: true, reconnection: false });
  scope.defer(() => socket.close());
  await new Promise((resolve, reject) => socket.once('connect', resolve).once('connect_error', reject));
  return socket;
}

/** A socket and an event stream that ask for the backlog and read none of it. Returns their TCP connections. */
async function stall(scope, url, after) {
  const socket = await connect(scope, url);
  const { ws } = socket.io.engine.transport;
  scope.defer(() => ws.terminate());
  ws.pause();
  socket.emit('subscribe', { stream: 'control', after });
  const asking = request(`${url}/v1/events?after=${after}`, {
    // A connection of its own, so that its count of bytes starts at nothing.
    agent: false,
    headers: { accept: 'text/event-stream' },
  }).end();
  const [response] = await once(asking, 'response');
  scope.defer(() => response.destroy());
  expectCount('refused event streams', Number(response.statusCode !== 200), 0);
  return [ws._socket, response.socket];
}

/** Returns the function that gives the median time of a round's changes. */
async function connectHealthy(scope, url) {
  let onChange;
  for (let count = 0; count < SUBSCRIBERS; count += 1) {
    const socket = await connect(scope, url);
    await socket.emitWithAck('subscribe', { stream: 'control' });
    socket.on(
      'events',
      ({ events }) => events.some(({ type }) => type === 'feature.target-changed') && onChange(),
    );
  }
  return async () => {
    const samples = [];
    while (samples.length < CHANGES_IN_A_ROUND) {
      let waiting = SUBSCRIBERS;
      const arrival = new Promise(
        (resolve) => (onChange = () => (waiting -= 1) === 0 && resolve(performance.now())),
      );
      const targetState = samples.length % 2 === 0 ? 'Active' : 'Loaded';
      const startedAtMs = performance.now();
      const [arrivedAtMs] = await Promise.all([
        arrival,
        call('PUT', `${url}/v1/features/Shop/target-state`, { targetState }),
      ]);
      samples.push(arrivedAtMs - startedAtMs);
      await sleep(QUIET_MS);
    }
    return summarize(samples).median;
  };
}
