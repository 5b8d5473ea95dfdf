import { describe, expect, it } from 'vitest';
import { expectProblem } from '../support/expectations.js';
import { plugins, Probe } from '../support/probe.js';
import { sharedServer, startServer, until } from '../support/server.js';
import { createWorld, gameFiles, giving, spawns } from '../support/worlds.js';

const files = {
  ...gameFiles({
    experiences: {
      Slow: { features: ['Slow'] },
      Doomed: { actions: [{ type: 'QuitLater' }] },
    },
  }),
  ...plugins({ Slow: { probes: 1 }, Winter: { data: giving('Trail') } }),
};

describe('worlds that share a worker', () => {
  const server = sharedServer({ files, args: ['--max-workers', '1', '--max-stall-seconds', '1'] });
  const probe = new Probe(server);

  it('go on when one throws, which loses only what it had not acknowledged', async () => {
    const world = await createWorld(server, 'thrower');
    const other = await createWorld(server, 'calm', { durable: false });
    await world.spawn('kept');
    const socket = await server.connect();
    const { cursor } = await socket.subscribe({ stream: world.stream });
    const told = new Promise((tell) => socket.raw.once('unsubscribed', tell));
    const commands = [...spawns(3), { type: 'spawnActor', class: 'Thrower' }];
    expectProblem(await world.batch(commands), 'world_stopped', 'told to throw');
    expect(await told).toMatchObject({ stream: world.stream, error: { code: 'world_stopped' } });
    expect((await other.spawn('a')).status).toBe(201);
    expect((await server.get('/metrics')).text).toMatch(/^gameplane_worlds{status="Stopped"} 1$/m);

    const reloads = await Promise.all([world.post('/reload'), world.post('/reload')]);
    expect(reloads.map(({ body }) => body.actorCount)).toEqual([1, 1]);
    expectProblem(await server.get(`/v1/events?stream=${world.stream}&after=${cursor}`), 'cursor_expired');
    await other.spawn('b', 'Thrower');
    expectProblem(await other.post('/reload'), 'world_stopped', 'not durable');
  });

  it('reload or end when one spins, while the control plane answers', async () => {
    const [world, durable] = [await createWorld(server, 'spinner'), await createWorld(server, 'durable')];
    const fleeting = await createWorld(server, 'fleeting', { durable: false });
    await durable.spawn('kept');
    const { cursor } = await server.read(`/v1/events?stream=${durable.stream}`);
    const polling = server.get(`/v1/events?stream=${durable.stream}&after=${cursor}&wait=25`);
    const source = await server.listen(`/v1/events?stream=${durable.stream}`);
    const spinning = world.spawn('a', 'Spinner');
    await until(() => probe.steps('Spinner').length > 0);
    expect((await server.post('/v1/features/Winter/activate?wait=0')).status).toBe(202);

    expectProblem(await spinning, 'world_stopped', '--max-stall-seconds');
    expectProblem(await polling, 'cursor_expired');
    await source.closed();
    expect(source.events.at(-1).code).toBe('cursor_expired');
    expectProblem(await fleeting.get(), 'not_found');
    await durable.running();
    expect(await durable.components('kept')).toEqual(['Trail']);
    expect((await world.post('/reload')).body.actorCount).toBe(0);
  });

  it('are never stopped for what another does, however often', async () => {
    const [world, innocent] = [await createWorld(server, 'quitter'), await createWorld(server, 'innocent')];
    for (let round = 0; round < 4; round += 1) {
      expectProblem(await world.spawn('a', 'Quitter'), 'world_stopped', 'exited');
      await world.post('/reload');
    }
    expect((await innocent.running()).status).toBe('Running');
  });

  it('finish being made on the next worker, and drop the holds of a switch that was cut short', async () => {
    const [quitter, switcher] = [await createWorld(server, 'quits'), await createWorld(server, 'switcher')];
    const open = probe.block('Slow.1 onLoading');
    const [making, switching] = [
      createWorld(server, 'newborn', { experience: 'Slow' }),
      switcher.choose('Slow'),
    ];
    const holders = async () => (await server.feature('Slow')).holders.map(({ name }) => name);
    await until(async () => (await holders()).length === 2);
    await quitter.spawn('a', 'Quitter');
    expectProblem(await switching, 'not_ready');
    open();
    expect(await (await making).features()).toContain('Slow');
    expect((await switcher.running()).experience).toBeNull();
    expect(await holders()).toEqual(['newborn']);
  });

  it('reload when it exits with none of them to blame', async () => {
    const world = await createWorld(server, 'witness');
    await world.spawn('kept');
    const { cursor } = await server.read(`/v1/events?stream=${world.stream}`);
    const polling = server.get(`/v1/events?stream=${world.stream}&after=${cursor}&wait=25`);
    await (await createWorld(server, 'doomed', { durable: false })).choose('Doomed');
    expectProblem(await polling, 'cursor_expired');
    expect((await world.running()).actorCount).toBe(1);
  });
});

describe('worlds on two workers', () => {
  it('share features and the limit on actors, but not the loss of a worker', async () => {
    const server = await startServer({ files, args: ['--max-workers', '2', '--max-actors', '3'] });
    const first = await createWorld(server, 'first');
    const second = await createWorld(server, 'second', { durable: false });
    await first.batch(spawns(2));
    await second.spawn('a0');
    expectProblem(await second.spawn('a1'), 'too_large', '--max-actors');
    await server.post('/v1/features/Winter/activate');
    expect([await first.components('a0'), await second.components('a0')]).toEqual([['Trail'], ['Trail']]);

    await first.batch([
      { type: 'destroyActor', actor: 'a0' },
      { type: 'spawnActor', class: 'Quitter' },
    ]);
    expectProblem(await first.get(), 'world_stopped');
    expect((await second.spawn('a1')).status).toBe(201);
  });
});
