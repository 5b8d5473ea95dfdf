import { describe, expect, it } from 'vitest';
import { socketMessages } from '../../src/protocol/streams.js';
import { expectNoGap, expectProblem } from '../support/expectations.js';
import { plugin } from '../support/probe.js';
import { sharedServer, until } from '../support/server.js';
import { createWorld, gameFiles, spawns } from '../support/worlds.js';

describe("a world's stream", () => {
  const server = sharedServer({
    files: { ...gameFiles(), ...plugin('Winter', { data: 'actorClasses: { Yeti: { extends: Hero } }' }) },
  });

  it('starts from a snapshot that is exact at its cursor, while writes go on', async () => {
    const world = await createWorld(server, 'exact');
    const sockets = await Promise.all([server.connect(), server.connect(), server.connect()]);
    const starts = [];
    for (const [index, socket] of sockets.entries()) {
      const writing = world.batch(spawns(500, `b${index}.`));
      await until(async () => (await world.read()).actorCount > index * 500);
      starts.push(await socket.subscribe({ stream: world.stream, mode: 'CurrentAndFuture' }));
      await writing;
    }
    await world.spawn('last');
    const all = (await world.actorIds()).toSorted();
    for (const [index, socket] of sockets.entries()) {
      const { ok: _, ...start } = starts[index];
      expect(socketMessages.subscribe.reply.parse(start)).toEqual(start);
      await socket.receives(({ data }) => data.actor === 'last');
      expectNoGap(socket.events);
      const later = socket.events
        .filter(({ type }) => type === 'actor.spawned')
        .map(({ data }) => data.actor);
      const seen: string[] = [...start.snapshot.actors.map(({ id }) => id), ...later];
      expect(seen.toSorted()).toEqual(all);
    }
  });

  it('is filtered by actor, or by a class and its subclasses to their very end', async () => {
    const [world, socket] = [await createWorld(server, 'filtered'), await server.connect()];
    await server.post('/v1/features/Winter/activate');
    await world.spawn('hero');
    await world.spawn('hud', 'HUD');
    const subscribe = (filter) =>
      socket.subscribe({ stream: world.stream, mode: 'CurrentAndFuture', ...filter });
    expect((await subscribe({ actors: ['hud'] })).snapshot.actors).toMatchObject([{ id: 'hud' }]);
    expect((await subscribe({ actorClass: 'pawn' })).snapshot.actors).toMatchObject([{ id: 'hero' }]);
    expect((await subscribe({ actorClass: 'Hro' })).error.detail).toContain('"Hero"');
    await world.spawn('mode', 'GameMode');
    await world.spawn('yeti', 'Yeti');
    await server.post('/v1/features/Winter/unload');
    await socket.receives(({ type }) => type === 'actor.destroyed');
    expect(socket.events.map(({ type, data }) => `${type} ${data.actor}`)).toEqual([
      'actor.spawned yeti',
      'actor.destroyed yeti',
    ]);
    expect(await world.events({ actors: 'yeti' })).toEqual(socket.events);
    expect(await world.events({ actorClass: 'HUD' })).toMatchObject([{ time: 0, data: { actor: 'hud' } }]);
  });

  it('ends with its world for every kind of reader, and its cursors are no good in a namesake', async () => {
    const [world, socket] = [await createWorld(server, 'ending'), await server.connect()];
    await socket.subscribe();
    const { cursor } = await socket.subscribe({ stream: world.stream });
    const told = new Promise((tell) => socket.raw.once('unsubscribed', tell));
    const path = `/v1/events?stream=${world.stream}&after=${cursor}`;
    const [polling, source] = [server.get(`${path}&wait=25`), await server.listen(path)];
    await world.delete();
    expect(await told).toMatchObject({ stream: world.stream, error: { code: 'not_found' } });
    expectProblem(await polling, 'not_found');
    await source.closed();
    expect(source.frames.at(-1)?.event).toBe('problem');

    await createWorld(server, 'ending');
    expectProblem(await server.get(path), 'cursor_expired');
    await socket.subscribe({ stream: world.stream });
    await world.spawn('again');
    await server.put('/v1/policy', {});
    await socket.receives(({ data }) => data.actor === 'again');
    await socket.receives(({ type }) => type === 'policy.changed');
  });
});

describe('the limits of worlds', () => {
  const limits = {
    worlds: 3,
    actors: 150,
    'batch-commands': 100,
    'step-work': 5,
    'command-work': 20,
    'history-bytes': 20_000,
    'queued-bytes': 20_000,
    'queued-writes': 10,
  };
  const server = sharedServer({
    args: Object.entries(limits).flatMap(([name, value]) => [`--max-${name}`, String(value)]),
    files: {
      ...plugin('Stuck', {
        code: `export default ({ addAction }) => addAction({ name: 'Hang', onLoading: () => new Promise(() => {}) });`,
        data: 'actions: [{ type: Hang }]',
      }),
      'Source/gameplay.js': `export default ({ addBehaviour }) => addBehaviour({ name: 'Breed',
        onAdded: (_, { world }) => void world.run({ type: 'spawnActor', class: 'Rabbit' }) });`,
      'Content/Game.gameplay.yaml': {
        experiences: { Stuck: { features: ['Stuck'] } },
        actorClasses: { Hero: {}, Rabbit: { components: ['Breeder'] } },
        componentClasses: { Breeder: { behaviour: { type: 'Breed' } } },
      },
    },
  });
  const using = async (ids, test): Promise<void> => {
    const worlds = await Promise.all(ids.map((id) => createWorld(server, id)));
    await test(...worlds).finally(() => Promise.all(worlds.map((world) => world.delete())));
  };

  it('bound how many there are, and the commands in a batch', () =>
    using(['a', 'b', 'c'], async (world) => {
      expectProblem(await server.post('/v1/worlds'), 'too_large', '--max-worlds');
      expectProblem(await world.batch(spawns(101)), 'too_large', '--max-batch-commands');
      const refused = await (await server.connect()).ask('commands', { world: 'a', commands: spawns(101) });
      expect(refused.error.code).toBe('too_large');
      expectProblem(await world.spawn('far', 'Hero', { location: { x: 2e9 } }), 'invalid_request');
      expect(await world.actorIds()).toEqual([]);
    }));

  it('bound the actors of all together, forks included, and a snapshot for a subscriber', () =>
    using(['a', 'b'], async (first, second) => {
      await first.batch(spawns(100));
      const { results } = (await second.batch(spawns(51))).body;
      expect(results.filter(({ ok }) => !ok)).toMatchObject([{ error: { code: 'too_large' } }]);
      const snapshot = await second.read('/snapshot');
      expectProblem(await server.post('/v1/worlds', { snapshot }), 'too_large', '--max-actors');
      const { text } = await server.get('/metrics');
      expect(text).toMatch(/^gameplane_actors 150$/m);
      expect(text).toMatch(/^gameplane_worlds{status="Running"} 2$/m);
      expect(text).toMatch(/^gameplane_world_lag_seconds_total 0$/m);
      const { error } = await (
        await server.connect()
      ).subscribe({ stream: first.stream, mode: 'CurrentAndFuture' });
      expect(error).toMatchObject({
        code: 'too_large',
        detail: expect.stringContaining('--max-queued-bytes'),
      });
    }));

  it('stop an oversized step between timers, and a chain that feeds itself', () =>
    using(['a'], async (world) => {
      await world.batch(spawns(10).map((spawn, index) => ({ ...spawn, lifespan: index + 1 })));
      const { time } = expectProblem(await world.post('/step', { seconds: 60 }), 'step_limit');
      expect(await world.read()).toMatchObject({ time, actorCount: 10 - time });
      expect((await world.spawn('r', 'Rabbit')).status).toBe(201);
      expect(await world.events({ types: 'world.limit-exceeded' })).toMatchObject([{ data: { limit: 20 } }]);
    }));

  it('bound the requests that wait for one, and answer those when it is deleted', async () => {
    const [world, socket] = [await createWorld(server, 'a'), await server.connect()];
    const send = (command) => socket.ask('commands', { world: 'a', commands: [command] });
    const waiting = [{ type: 'setExperience', experience: 'Stuck' }, ...spawns(9)].map(send);
    expect((await send(spawns(1)[0])).error).toMatchObject({ code: 'rate_limited' });
    await world.delete();
    expect((await Promise.all(waiting)).map(({ error }) => error.code)).toEqual(Array(10).fill('not_found'));
  });

  it('trim the largest history first', () =>
    using(['small', 'large'], async (small, large) => {
      await small.batch(spawns(3));
      const { cursor } = await server.read(`/v1/events?stream=${large.stream}`);
      await large.batch(spawns(100));
      expectProblem(await server.get(`/v1/events?stream=${large.stream}&after=${cursor}`), 'cursor_expired');
      expect((await large.events()).at(-1).seq).toBe(100);
      expect((await small.events()).map(({ seq }) => seq)).toEqual([1, 2, 3]);
    }));
});
