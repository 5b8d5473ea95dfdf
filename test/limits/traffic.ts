import { once } from 'node:events';
import { get } from 'node:http';
import { connect } from 'node:net';
import { expect, onTestFinished } from 'vitest';
import { report } from '../support/fleet.js';
import { playerOf } from '../support/players.js';
import { plugin } from '../support/probe.js';
import { until, type TestServer } from '../support/server.js';
import { createWorld, gameFiles, spawns } from '../support/worlds.js';
import { detailOf, flood, taken, times, type Group } from './case.js';

async function crowded(server: TestServer, actors: number) {
  const world = await createWorld(server, crypto.randomUUID(), { durable: false });
  await taken(world.batch(spawns(actors)));
  return world;
}

const newPlayer = async (server: TestServer) => playerOf(server, await crowded(server, 1), 'a0');
const moves = (count: number) =>
  times(count, () => ({ type: 'moveActor', actor: 'a0', direction: { x: 1 } }));
const padded = async (server: TestServer, bytes: number) =>
  (await newPlayer(server)).world.post('/commands', '{"commands":[]}'.padEnd(bytes));

/** Opens streams at once, and gives the status of each. They stay open until the test ends. */
async function streams(client: Pick<TestServer, 'listen'>, count: number, stream = 'control') {
  const opened = await Promise.all(times(count, () => client.listen(`/v1/events?stream=${stream}`)));
  return opened.map(({ response }) => response);
}

const statusesOf = (responses) => new Set(responses.map(({ statusCode }) => statusCode));

async function snapshotOf(server: TestServer, actors: number) {
  const { stream } = await crowded(server, actors);
  return (await server.connect()).subscribe({ stream, mode: 'CurrentAndFuture' });
}

export const PLAYERS: Group = {
  files: gameFiles(),
  cases: {
    maxPlayerRequestsPerSecond: {
      limit: 50,
      within: async (server, limit) => taken((await newPlayer(server)).world.batch(moves(limit - 1))),
      refused: async (server) => detailOf((await newPlayer(server)).world.batch(moves(500)), 'rate_limited'),
    },
    maxPlayerBodyBytes: {
      limit: 50_000,
      within: (server, limit) => taken(padded(server, limit)),
      refused: (server) => detailOf(padded(server, 4_000_000)),
    },
    maxPlayerConnections: {
      limit: 3,
      async within(server, limit) {
        const { client, world } = await newPlayer(server);
        expect(statusesOf(await streams(client, limit, world.stream))).toEqual(new Set([200]));
      },
      async refused(server) {
        const { client, world } = await newPlayer(server);
        return flood(
          30,
          () => client.get(`/v1/events?stream=${world.stream}&types=none&wait=1`),
          'rate_limited',
        );
      },
    },
    maxQueuedBytes: {
      limit: 10_000,
      within: async (server) => expect(await snapshotOf(server, 10)).toMatchObject({ ok: true }),
      refused: async (server) => (await snapshotOf(server, 3000)).error.detail,
    },
    maxHistoryEvents: {
      limit: 100,
      within: async (server, limit) =>
        expect((await (await crowded(server, limit - 5)).events())[0].seq).toBe(1),
      shed: async (server, limit) => expect(await (await crowded(server, 3000)).events()).toHaveLength(limit),
    },
  },
};

export const TRAFFIC: Group = {
  files: gameFiles(),
  cases: {
    maxHistoryBytes: {
      limit: 50_000,
      within: async (server) => expect((await (await crowded(server, 50)).events())[0].seq).toBe(1),
      async shed(server, limit) {
        const events = await (await crowded(server, 5000)).events();
        expect([events[0].seq > 1, JSON.stringify(events).length <= limit]).toEqual([true, true]);
      },
    },
    maxQueuedWrites: {
      limit: 5,
      async within(server, limit) {
        const world = await crowded(server, 0);
        await taken(...times(limit, (index) => world.spawn(`a${index}`)));
      },
      async refused(server) {
        const [{ id }, socket] = [await crowded(server, 0), await server.connect()];
        const replies = await Promise.all(
          times(500, (index) => socket.ask('commands', { world: id, commands: spawns(20, `b${index}-`) })),
        );
        expect(replies.find(({ ok }) => !ok).error.detail).toContain('--max-queued-writes');
        // These wait for their keys to be looked up, and not for the world.
        const keyed = await Promise.all(
          times(500, (index) =>
            socket.ask('commands', { world: id, commands: [], idempotencyKey: `k${index}` }),
          ),
        );
        return keyed.find(({ ok }) => !ok).error.detail;
      },
    },
    maxWaits: {
      limit: 10,
      async within(server, limit) {
        // A place is free again once its wait is answered, or its stream is closed.
        const poll = () => server.get('/v1/events?types=none&wait=0.05');
        await taken(...times(limit, poll));
        for (const response of await streams(server, limit)) response.destroy();
        await until(async () =>
          (await Promise.all(times(limit, poll))).every(({ status }) => status === 200),
        );
        expect(statusesOf(await streams(server, limit))).toEqual(new Set([200]));
      },
      async refused(server) {
        await taken(server.get('/v1/events?wait=0'));
        expect(statusesOf(await streams(server, 100))).toEqual(new Set([429]));
        return flood(100, () => server.get('/v1/events?types=none&wait=25'), 'rate_limited');
      },
    },
    maxSockets: {
      limit: 10,
      within: (server, limit) => Promise.all(times(limit, () => server.connect())),
      async refused(server) {
        const outcomes = await Promise.allSettled(times(100, () => server.connect()));
        expect(new Set(outcomes.map(({ status }) => status))).toEqual(new Set(['rejected']));
        const upgrade = { connection: 'Upgrade', upgrade: 'websocket' };
        return detailOf(server.get('/socket.io/?EIO=4&transport=websocket', upgrade), 'rate_limited');
      },
    },
  },
};

/** Asks for a reply that is too large for the system's buffers, and reads only its head. */
async function leaveUnread({ url }: TestServer, path: string) {
  const asking = get(url + path, { agent: false, headers: { authorization: 'Bearer root-secret' } });
  onTestFinished(() => void asking.destroy());
  return (await once(asking, 'response'))[0];
}

/** Sends requests down one connection without waiting, and reads none. Gives the way to hang up. */
async function pipeline({ url }: TestServer, path: string, count: number) {
  const { hostname, port, host } = new URL(url);
  const socket = connect(Number(port), hostname);
  socket.write(
    `GET ${path} HTTP/1.1\r\nHost: ${host}\r\nAuthorization: Bearer root-secret\r\n\r\n`.repeat(count),
  );
  await once(socket, 'readable');
  return () => socket.destroy();
}

const HEAVY = '/v1/worlds/heavy/actors';

const WORDY_ACTION = { type: 'External', class: 'Banner', properties: { text: 'x'.repeat(300_000) } };

export const TRANSIT: Group = {
  files: {
    ...gameFiles({
      actorClasses: { Hero: { extends: 'Character', components: ['Cargo'] } },
      componentClasses: { Cargo: { properties: { text: 'x'.repeat(1e6) } } },
    }),
    ...plugin('Wordy', { at: 'Active', data: JSON.stringify({ actions: [WORDY_ACTION] }) }),
  },
  cases: {
    maxTransitBytes: {
      limit: 24_200_000,
      async within(server) {
        const world = await createWorld(server, 'heavy', { durable: false });
        await taken(world.batch(spawns(12)));
        // What has been read counts no more.
        for (let round = 0; round < 3; round += 1) await taken(server.get(HEAVY), server.get(HEAVY));
      },
      async refused(server) {
        const unread = [];
        for (let count = 0; count < 30; count += 1) unread.push(await leaveUnread(server, HEAVY));
        expect(unread.map(({ statusCode }) => statusCode)).toEqual([200, 200, ...times(28, () => 429)]);
        await taken(server.put('/v1/policy', {}), server.get('/openapi.json'));
        expect(JSON.stringify(await report(server, 'eu-1')).length).toBeGreaterThan(300_000);
        await taken(server.get('/v1/agents/eu-1/desired'));
        const detail = await flood(
          20,
          () => server.post('/v1/worlds/heavy/commands', '{"commands":[]}'.padEnd(4_000_000)),
          'rate_limited',
        );
        for (const response of unread) response.destroy();
        await until(async () => (await server.get(HEAVY)).status === 200);

        const hangUp = await pipeline(server, `${HEAVY}/a0`, 60);
        await until(async () => (await server.get(HEAVY)).status === 429);
        hangUp();
        await until(async () => (await leaveUnread(server, HEAVY)).statusCode === 200);
        expect((await server.get(HEAVY)).status).toBe(200);
        return detail;
      },
    },
  },
};
