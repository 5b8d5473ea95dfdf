import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { tempProject } from '../fixtures/temp-project.js';
import { expectArrival, expectNoGap, expectProblem, statesOf } from '../support/expectations.js';
import { expectToBecome, inSeconds, report, send, trailOf } from '../support/fleet.js';
import { plugins, Probe } from '../support/probe.js';
import { sharedServer, until } from '../support/server.js';
import { createWorld, gameFiles, spawns, TestWorld } from '../support/worlds.js';
import { CAN_FILL_DISK, fillDisk } from './disk.js';

const built = (path) => new URL(`../../dist/src/${path}`, import.meta.url);

describe.runIf(CAN_FILL_DISK)('a full disk', () => {
  const names = ['Refused', 'Timed', 'Rolled'];
  const server = sharedServer({
    files: {
      ...gameFiles({ experiences: { Match: { features: ['Mode'] } } }),
      ...plugins({ Slow: { probes: 1 }, Mode: {}, ...Object.fromEntries(names.map((name) => [name, {}])) }),
    },
  });
  const fill = () => fillDisk(server.program.pid);
  const accepted = (write) => until(async () => (await write()).status < 300, 'a write to be accepted');
  const logged = (text) => server.program.stderr.split(text).length - 1;
  const recovery = () => until(() => logged('refuses writes') === logged('takes writes again'));
  beforeEach(async () => {
    await recovery();
  });

  it('refuses each kind of control write, changes nothing, and goes on answering reads', async () => {
    const paths = [
      'features',
      'changes',
      'policy',
      'schedules',
      'agents',
      'rollouts',
      'worlds',
      'keys',
      'events',
    ];
    const readAll = () => Promise.all(paths.map((path) => server.read(`/v1/${path}`)));
    const before = await readAll();
    const activate = () => server.post('/v1/features/Refused/activate', {}, { 'idempotency-key': 'again' });
    const makeRoom = fill();
    const replies = await Promise.all([
      activate(),
      server.post('/v1/changes', { targets: { Refused: 'Loaded', Timed: 'Loaded' } }),
      server.put('/v1/policy', { rules: [{ match: 'Refused', allow: false }] }),
      server.put('/v1/features/Refused/kill-switch', { reason: 'why not' }),
      server.put('/v1/features/Refused/pausers/match'),
      server.post('/v1/schedules', { targets: { Refused: 'Active' }, at: inSeconds(3600) }),
      server.put('/v1/agents/late', {}),
      server.post('/v1/keys', { name: 'ops', role: 'admin' }),
      server.post('/v1/worlds', { id: 'unborn' }),
    ]);
    for (const reply of replies) expectProblem(reply, 'storage_unavailable', 'Free some space');
    expect(await readAll()).toEqual(before);
    for (const path of ['/healthz', '/readyz', '/metrics']) expect((await server.get(path)).status).toBe(200);
    expect(logged('refuses writes')).toBe(1);

    makeRoom();
    expectArrival(await activate(), 'Active');
    expect(await trailOf(server, 'Refused')).toEqual(['local Active']);
  });

  it('answers a write that was stored just before, and gives snapshots that are exact at their cursors', async () => {
    const [start, probe] = [await server.cursor(), new Probe(server)];
    // Its last step, since the probe's own journal is on the same disk.
    const release = probe.block('Slow.1 onActivated');
    const activating = server.post('/v1/features/Slow/activate');
    await until(() => probe.steps('Slow').includes('Slow.1 onActivated'));
    const makeRoom = fill();
    release();
    expectArrival(await activating, 'Active');

    const { items, cursor } = await server.read('/v1/features');
    const socket = await server.connect();
    const { snapshot } = await socket.subscribe({ mode: 'CurrentAndFuture' });
    const source = await server.listen(`/v1/events?after=${cursor}`);
    expect(items.find(({ name }) => name === 'Slow').state).toBe('Active');
    expect(snapshot.features).toEqual(items);
    expect(await server.events(cursor)).toEqual([]);

    makeRoom();
    await until(async () => statesOf(await server.events(start), 'Slow').includes('Active'));
    await server.put('/v1/policy', {});
    for (const receiver of [socket, source]) await receiver.receives(({ type }) => type === 'policy.changed');
    const all = await server.events(start);
    expectNoGap(all);
    for (const events of [socket.events, source.events, await server.events(cursor)])
      expect(events).toEqual(all.slice(-1));
  });

  it('holds up a schedule, a rollout and the expiry of an agent, which then happen once', async () => {
    await report(server, 'talking');
    const waves = [{ soakSeconds: 3 }];
    await send(server, 'POST', '/v1/rollouts', { id: 'r', feature: 'Rolled', maxFailures: 1, waves });
    const features = { Rolled: { state: 'Active' } };
    await Promise.all([
      send(server, 'POST', '/v1/schedules', { id: 's', targets: { Timed: 'Active' }, at: inSeconds(4) }),
      report(server, 'silent', { ttlSeconds: 3, features }),
      report(server, 'talking', { features }),
    ]);
    const makeRoom = fill();
    await until(() => logged('firing schedules failed') > 0);
    expect((await server.feature('Timed')).targetState).toBe('Installed');
    expect((await server.read('/v1/agents/silent')).stale).toBe(false);
    expect((await server.read('/v1/rollouts/r')).status).toBe('Running');
    expect((await report(server, 'talking')).desired.Timed).toBe('Installed');

    makeRoom();
    await server.reaches('Timed', 'Active');
    expect(await trailOf(server, 'Timed')).toEqual(['schedule:s Active']);
    await expectToBecome(server, '/v1/agents/silent', { stale: true });
    await expectToBecome(server, '/v1/agents/talking/desired', { desired: { Timed: 'Active' } });
    await expectToBecome(server, '/v1/rollouts/r', { status: 'Done' });
  });

  it('takes back the writes to a world that it refuses, and keeps the world readable', async () => {
    const world = await createWorld(server, 'written', { record: true });
    const [bystander, fleeting] = [
      await createWorld(server, 'by'),
      await createWorld(server, 'f', { durable: false }),
    ];
    await world.spawn('kept');
    const { cursor } = await server.read(`/v1/events?stream=${bystander.stream}`);
    const batch = () => world.batch(spawns(2), { 'idempotency-key': 'batch' });
    const makeRoom = fill();
    for (const reply of await Promise.all([batch(), world.spawn('b'), world.spawn('c')]))
      expectProblem(reply, 'storage_unavailable');
    expect(await world.actorIds()).toEqual(['kept']);
    expect(JSON.stringify(await world.read('/recording'))).toContain('kept');
    expectProblem(await bystander.spawn('a'), 'storage_unavailable');
    expectProblem(await bystander.delete(), 'storage_unavailable');
    expect(await bystander.events({}, cursor)).toEqual([]);
    expect((await fleeting.spawn('a')).status).toBe(201);

    makeRoom();
    await accepted(batch);
    expect(await world.actorIds()).toEqual(expect.arrayContaining(['a0', 'a1', 'kept']));
  });

  it('leaves a world running whose deletion it refuses', async () => {
    const world = await createWorld(server, 'undead');
    await world.spawn('kept');
    const makeRoom = fill();
    expectProblem(await world.delete(), 'storage_unavailable');
    expect(await world.actorIds()).toEqual(['kept']);
    makeRoom();
    await accepted(() => world.delete());
  });

  it('stops making worlds that move features once 10,000 events wait in memory', async () => {
    const many = Array.from({ length: 100 }, (_, index) => `Part${index}`);
    server.write(
      plugins({ ...Object.fromEntries(many.map((name) => [name, {}])), Mode: { activates: many } }),
    );
    await send(server, 'POST', '/v1/project/rescan');
    const makeRoom = fill();
    const make = () => server.post('/v1/worlds', { id: 'match', durable: false, experience: 'Match' });
    let reply = await make();
    for (let made = 1; reply.status === 201 && made < 20; made += 1) {
      await server.delete('/v1/worlds/match');
      await server.reaches('Part99', 'Installed');
      reply = await make();
    }
    expectProblem(reply, 'experience_failed', 'Free some space');
    expectProblem(await server.post('/v1/project/rescan'), 'storage_unavailable');
    makeRoom();
    await accepted(make);
  });

  it('lets a realtime world run on, and loses nothing that was acknowledged before or after', async () => {
    const world = await createWorld(server, 'live', { clock: 'Realtime' });
    await world.spawn('brief', 'Hero', { lifespan: 2 });
    const { cursor } = await server.read(`/v1/events?stream=${world.stream}`);
    const makeRoom = fill();
    await until(() => logged('refuses writes') > logged('takes writes again'));
    await until(async () => (await world.actorIds()).length === 0);
    makeRoom();
    await accepted(() => world.spawn('later'));
    expect((await world.events({ types: 'actor.spawned' }, cursor)).map(({ data }) => data.actor)).toEqual([
      'later',
    ]);

    await server.restart();
    expect(await world.actorIds()).toEqual(['later']);
    expect((await new TestWorld(server, 'written').actorIds()).toSorted()).toEqual(['a0', 'a1', 'kept']);
    expectNoGap(await server.events());
  });

  it('keeps a server from starting, with a message and no stack', async () => {
    await server.kill();
    const serve = [
      fileURLToPath(built('cli/main.js')),
      'serve',
      '--port',
      '0',
      '--db',
      server.db,
      '--log-level',
      'silent',
    ];
    const { status, stderr } = spawnSync('prlimit', ['--fsize=40000:', process.execPath, ...serve], {
      encoding: 'utf8',
      timeout: 50_000,
    });
    expect(status).toBe(1);
    expect(stderr).toMatch(/gameplane\.db.*Free some space and try again\.\n$/);
    expect(stderr).not.toContain('    at ');
  });
});

it.runIf(CAN_FILL_DISK)('a log on a full disk ends nothing, and goes on when there is room', async () => {
  const file = join(tempProject({}), 'log');
  const script = `
    const log = new (await import('${built('server/platform/log.js').href}')).Log('info');
    process.on('message', ([text, lines]) => {
      for (let line = 0; line < lines; line += 1) log.pino.info(text.repeat(2000));
      setTimeout(() => process.send('logged'), 100);
    }).send('ready');`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', script], {
    stdio: ['ignore', 'ignore', openSync(file, 'w'), 'ipc'],
  });
  onTestFinished(() => void child.kill());
  const exit = once(child, 'exit');
  const answer = async () => (await Promise.race([once(child, 'message'), exit]))[0];
  await answer();
  const makeRoom = fillDisk(child.pid);
  child.send(['full ', 2000]);
  expect(await answer()).toBe('logged');
  makeRoom();
  await until(async () => {
    child.send(['room ', 1]);
    await answer();
    return readFileSync(file).includes('room');
  });
  const waited = readFileSync(file).indexOf('room');
  expect(waited).toBeGreaterThan(16e6);
  expect(waited).toBeLessThan(17e6);
});
