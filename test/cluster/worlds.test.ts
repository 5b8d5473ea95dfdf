import { describe, expect, it } from 'vitest';
import { sharedCluster, via, worldOn } from '../support/cluster.js';
import { expectNoGap, expectProblem } from '../support/expectations.js';
import { expectToBecome, send } from '../support/fleet.js';
import { playerOf } from '../support/players.js';
import { plugins, Probe } from '../support/probe.js';
import { until } from '../support/server.js';
import { createWorld, gameFiles, giving, spawns } from '../support/worlds.js';

const { servers } = sharedCluster(3, {
  key: 'the-admin-key',
  args: ['--max-queued-bytes', '2000000', '--max-history-events', '100000'],
  files: {
    ...gameFiles({ experiences: { Cave: { features: ['Torch'] } } }),
    ...plugins({
      Hat: { data: giving('HatPart') },
      Torch: { data: giving('TorchPart') },
      Trap: { data: JSON.stringify({ actions: [{ type: 'Step', id: 'trap' }] }) },
    }),
  },
});

describe('new worlds', () => {
  it('go to the process that has the fewest, and are listed by any', async () => {
    const ids = Array.from({ length: 6 }, (_, index) => `spread-${index}`);
    for (const id of ids) await createWorld(servers[0], id);
    expect((await servers[1].read('/v1/cluster')).processes.map(({ worlds }) => worlds)).toEqual([2, 2, 2]);

    const first = await servers[1].read('/v1/worlds?limit=4');
    const rest = await servers[2].read(`/v1/worlds?page=${first.next}`);
    expect([...first.items, ...rest.items].map(({ id, status }) => [id, status])).toEqual(
      ids.map((id) => [id, 'Running']),
    );
  });

  it('have one id among them, until it is freed', async () => {
    const replies = await Promise.all(servers.map((server) => server.post('/v1/worlds', { id: 'wanted' })));
    expect(replies.map(({ status }) => status).sort((a, b) => a - b)).toEqual([201, 409, 409]);
    for (const server of servers) {
      await send(server, 'DELETE', '/v1/worlds/wanted');
      await createWorld(server, 'wanted');
    }
    expectProblem(
      await servers[1].post('/v1/worlds', { id: 'unmade', experience: 'Nowhere' }),
      'unknown_reference',
    );
    for (const server of servers) expectProblem(await server.get('/v1/worlds/unmade'), 'not_found');
  });

  it.each([true, false])(
    'are made and deleted once for one key, wherever it is sent (durable: %s)',
    async (durable) => {
      const make = async (server) =>
        (await server.post('/v1/worlds', { durable }, { 'idempotency-key': `make ${durable}` })).body;
      const made = await Promise.all([make(servers[0]), make(servers[0])]);
      made.push(await make(servers[1]), await make(servers[2]));
      expect(made).toEqual(made.map(() => made[0]));
      for (const server of servers)
        expect(
          (await server.delete(`/v1/worlds/${made[0].id}`, { 'idempotency-key': `end ${durable}` })).status,
        ).toBe(204);
    },
  );
});

describe("another process's world", () => {
  it('answers requests, messages and every kind of subscription as its own would', async () => {
    const world = await worldOn(servers[2], 'far');
    const socket = await servers[0].connect();
    const { cursor, snapshot } = await socket.subscribe({ stream: world.stream, mode: 'CurrentAndFuture' });
    const source = await servers[1].listen(`/v1/events?stream=${world.stream}&after=${cursor}`);
    const poll = servers[0].get(`/v1/events?stream=${world.stream}&after=${cursor}&wait=25`);
    expect(snapshot).toMatchObject({ world: { id: world.id }, actors: [] });

    for (const server of servers)
      expect(
        (await via(server, world).post('/actors', { id: 'ada', class: 'Hero' }, { 'idempotency-key': 'ada' }))
          .status,
      ).toBe(201);
    const answers = await Promise.all(
      spawns(20).map((command) => socket.ask('commands', { world: world.id, commands: [command] })),
    );
    expect(answers.filter(({ ok }) => !ok)).toEqual([]);
    expectProblem(await via(servers[1], world).get('/actors/adda'), 'not_found', 'adda');

    const events = await world.events({}, cursor);
    await until(() => socket.events.length === events.length && source.events.length === events.length);
    expect([socket.events, source.events, (await poll).body.events[0]]).toEqual([events, events, events[0]]);
    expect(events.filter(({ type }) => type === 'actor.spawned').map(({ data }) => data.actor)).toEqual([
      'ada',
      ...spawns(20).map(({ id }) => id),
    ]);

    const ended = new Promise((resolve) => socket.raw.once('unsubscribed', resolve));
    await via(servers[1], world).delete();
    expect(await ended).toMatchObject({ stream: world.stream, error: { code: 'not_found' } });
  });

  it("holds a caller to its key's role, and believes no ticket that it did not sign", async () => {
    const world = await worldOn(servers[1], 'guarded');
    const { key } = await send(servers[0], 'POST', '/v1/keys', { name: 'reader', role: 'viewer' });
    expect((await via(servers[2].as(key), world).get()).status).toBe(200);
    expectProblem(await via(servers[2].as(key), world).spawn('ada'), 'forbidden', 'reader');
    const socket = await servers[2].as(key).connect();
    expect(await socket.ask('commands', { world: world.id, commands: spawns(1) })).toMatchObject({
      error: { code: 'forbidden' },
    });
    expectProblem(await via(servers[2].as(undefined), world).get(), 'unauthenticated');

    const forged = { 'x-gameplane-ticket': `admin.${Date.now()}.${'A'.repeat(43)}` };
    for (const server of servers)
      expectProblem(await server.as(undefined).get(world.path, forged), 'not_ready', 'ticket');
    await expect(servers[1].as(undefined).connect({ extraHeaders: forged })).rejects.toThrow('ticket');
  });

  it('serves its players, and closes their sockets when their actors go', async () => {
    const [world, other] = [await worldOn(servers[1], 'played'), await worldOn(servers[2], 'other')];
    await world.spawn('ada');
    const ada = await playerOf(servers[0], via(servers[2], world), 'ada');
    expect((await ada.world.post('/actors/ada/move', { direction: { x: 1 } })).status).toBe(200);
    expectProblem(await ada.world.spawn('army'), 'forbidden');
    expectProblem(await ada.client.get(other.path), 'forbidden');
    const socket = await ada.client.connect();
    expect(await socket.subscribe({ stream: other.stream })).toMatchObject({ error: { code: 'forbidden' } });
    expect(await socket.subscribe({ stream: world.stream })).toMatchObject({ ok: true });

    await world.batch([{ type: 'destroyActor', actor: 'ada' }]);
    expect(await socket.closed()).toBe('io server disconnect');
    expect(socket.events.at(-1).type).toBe('actor.destroyed');
    expectProblem(await ada.world.get(), 'unauthenticated');
    await expect(servers[2].as(ada.token).connect()).rejects.toThrow('token');
  });

  it('catches a slow subscriber up, with no gap', async () => {
    const world = await worldOn(servers[1], 'loud', { durable: false });
    const socket = await servers[2].connect();
    await socket.subscribe({ stream: world.stream });
    const { ws } = socket.raw.io.engine.transport as never as { ws: { pause(): void; resume(): void } };
    ws.pause();
    for (let round = 0; round < 10; round += 1)
      await world.batch(spawns(5000, `${'x'.repeat(100)}${round}-`));
    await world.spawn('last');
    ws.resume();
    await socket.receives(({ data }) => data.actor === 'last');
    expectNoGap(socket.events);
    await world.delete();
  });

  it('is recorded, for any process to show during its life and after', async () => {
    const world = await worldOn(servers[2], 'taped', { record: true });
    await world.spawn('ada');
    const path = `${world.path}/recording`;
    const { steps } = await servers[0].read(path);
    expect(JSON.stringify(steps)).toContain('ada');
    await world.delete();
    for (const server of servers)
      expect(await server.read(path)).toMatchObject({ steps, endedAt: expect.any(String) });
  });
});

describe('features', () => {
  it('are in every world by the time that any process has answered', async () => {
    const worlds = [];
    for (const [index, server] of servers.entries()) worlds.push(await worldOn(server, `hatted${index}`));
    for (const world of worlds) await world.spawn('ada');
    for (const server of [...servers, ...servers]) {
      await send(server, 'POST', '/v1/features/Hat/activate');
      expect(await Promise.all(worlds.map((world) => world.components('ada')))).toEqual(
        worlds.map(() => ['HatPart']),
      );
      await send(server, 'POST', '/v1/features/Hat/unload');
      expect(await Promise.all(worlds.map((world) => world.components('ada')))).toEqual([[], [], []]);
    }
  });

  it("rise for a world's experience, whoever has the world, and fall when it goes", async () => {
    const world = await worldOn(servers[2], 'dark');
    expect((await via(servers[1], world).choose('Cave')).status).toBe(200);
    expect(await world.features()).toEqual(['Torch']);
    for (const server of servers)
      expect(await server.feature('Torch')).toMatchObject({
        state: 'Active',
        holders: [{ kind: 'world', name: world.id }],
      });
    await world.delete();
    expect(await servers[1].reaches('Torch', 'Installed')).toMatchObject({ holders: [] });
  });

  it('show on every process where they failed in a world', async () => {
    const world = await worldOn(servers[1], 'trapped');
    const mend = new Probe(servers[1]).fail(`trap in ${world.id}`);
    await servers[0].post('/v1/features/Trap/activate');
    await expectToBecome(servers[2], '/v1/features/Trap', { worldErrors: [{ world: world.id }] });
    mend();
    await servers[2].post('/v1/features/Trap/activate');
    await expectToBecome(servers[0], '/v1/features/Trap', { worldErrors: [] });
  });
});
