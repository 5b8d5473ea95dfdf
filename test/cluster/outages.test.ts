import { expect, it, onTestFinished } from 'vitest';
import { createDatabase } from '../../bench/support/postgres.js';
import { leaderAmong, startCluster, TestCluster, via, worldOn } from '../support/cluster.js';
import { Client } from '../support/client.js';
import { query } from '../support/database.js';
import { expectArrival, expectNoGap, expectProblem } from '../support/expectations.js';
import { report, trailOf } from '../support/fleet.js';
import { ownPostgres, tempDatabase } from '../support/postgres.js';
import { plugin } from '../support/probe.js';
import { Program } from '../support/program.js';
import { startProxy } from '../support/proxy.js';
import { startServer, until } from '../support/server.js';
import { createWorld, gameFiles } from '../support/worlds.js';

const files = { ...gameFiles(), ...plugin('Door') };
const isReady = async (server) => (await server.get('/readyz')).status === 200;

it('answers 503 while the database is down, and goes on by itself with all that it had', async () => {
  const postgres = await ownPostgres();
  const { servers } = await startCluster(2, {
    files,
    db: await createDatabase(postgres.url),
    args: ['--lease-seconds', '60'],
  });
  const [durable, fleeting] = [
    await worldOn(servers[1], 'durable'),
    await worldOn(servers[1], 'fleeting', { durable: false }),
  ];
  for (const world of [durable, fleeting]) await world.spawn('ada');
  const socket = await servers[1].connect();
  await socket.subscribe();

  await postgres.stop('SIGQUIT');
  for (const server of servers) {
    expectProblem(await server.post('/v1/features/Door/activate'), 'storage_unavailable');
    expectProblem(await via(server, durable).spawn('refused'), 'storage_unavailable');
    expect(expectProblem(await server.get('/v1/features'), 'storage_unavailable').detail).not.toContain(
      '127.0.0.1',
    );
    expect([(await server.get('/readyz')).status, (await server.get('/healthz')).status]).toEqual([503, 200]);
  }
  expect(await socket.subscribe()).toMatchObject({ error: { status: 503 } });
  await postgres.start();

  for (const server of servers) await until(() => isReady(server));
  expectArrival(await servers[1].post('/v1/features/Door/activate'), 'Active');
  for (const world of [durable, fleeting]) expect(await via(servers[0], world).actorIds()).toEqual(['ada']);
  await socket.receives(({ type }) => type === 'observer.activated');
  expectNoGap(socket.events);
});

it('an owner that is cut off from the database stops its worlds before another takes them', async () => {
  const db = await tempDatabase();
  const proxy = await startProxy({ target: db });
  onTestFinished(() => proxy.close());
  const cluster = await startCluster(1, { files, db, args: ['--lease-seconds', '4'] });
  const cutOff = cluster.prepare({ db: Object.assign(new URL(db), { port: new URL(proxy.url).port }).href });
  await cutOff.start();
  const world = await worldOn(cutOff, 'stranded');
  const socket = await cutOff.connect();
  await socket.subscribe({ stream: world.stream });
  let hasStopped = false;
  socket.raw.once('unsubscribed', () => (hasStopped = true));

  const { version } = await report(cutOff, 'eu-1');
  const polls = [`/v1/agents/eu-1/desired?version=${version}&wait=300`, '/v1/events?types=none&wait=25'].map(
    (path) => cutOff.get(path),
  );
  await cutOff.read('/v1/cluster');

  proxy.weather = { delayMs: 100_000 };
  const refused = world.spawn('refused');
  await until(async () => (await cluster.servers[0].read('/v1/cluster')).processes.length === 1);
  await via(cluster.servers[0], world).running();
  // Its clients are sent away, to find a process that hears of kill switches.
  expect([hasStopped, socket.closeReason]).toEqual([true, 'transport close']);
  expect(await Promise.all(polls)).toMatchObject([{ body: { version } }, { body: { events: [] } }]);
  expectProblem(await refused, 'storage_unavailable');
  expect(await isReady(cutOff)).toBe(false);

  // The connections that it had stay silent.
  proxy.weather = {};
  await until(() => isReady(cutOff));
  expect(await world.actorIds()).toEqual([]);
});

it('keeps its worlds while the database turns new connections away', async () => {
  const db = await tempDatabase();
  const [name, elsewhere] = [new URL(db).pathname.slice(1), new URL('postgres', db).href];
  const server = await startServer({ files, db, args: ['--lease-seconds', '60'] });
  const world = await worldOn(server, 'ticking', { clock: 'Realtime' });
  await world.spawn('ada');

  await query(elsewhere, `ALTER DATABASE ${name} ALLOW_CONNECTIONS false`);
  await query(elsewhere, `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '${name}'`);
  await until(() => server.program.stderr.includes('refuses writes'), 'its complaint');
  expect((await server.get('/v1/features')).text).not.toContain(name);
  await query(elsewhere, `ALTER DATABASE ${name} ALLOW_CONNECTIONS true`);

  await until(() => isReady(server));
  expect(server.program.stderr).not.toContain('refused a statement');
  expect(await until(() => world.actorIds())).toEqual(['ada']);
});

it('names a process that cannot be reached at its address, and sends it no more new worlds', async () => {
  const cluster = await startCluster(1, { files, args: ['--lease-seconds', '60'] });
  const [server] = cluster.servers;
  const closed = await startProxy({ target: server.url });
  await closed.close();
  await cluster.prepare({ args: ['--advertise', closed.url] }).start();
  await createWorld(server, 'first');

  expectProblem(await server.post('/v1/worlds', { id: 'second' }), 'not_ready', closed.url);
  await until(() => server.program.stderr.includes('check its --advertise'));
  for (const id of ['second', 'third']) await createWorld(server, id);
});

it('gives no false answer when connections break in the middle of writes', async () => {
  const db = await tempDatabase();
  const proxy = await startProxy({ target: db, seed: 7 });
  onTestFinished(() => proxy.close());
  const server = await startServer({
    files,
    db: Object.assign(new URL(db), { port: new URL(proxy.url).port }).href,
  });
  const world = await worldOn(server, 'rattled');
  const insist = (write) => until(async () => (await write()).status < 300, 'a write to be answered', 60_000);

  proxy.weather = { cutChance: 0.02 };
  let rounds = 0;
  for (; proxy.cuts < 20; rounds += 1) {
    const targets = { Door: rounds % 2 ? 'Loaded' : 'Active' };
    await insist(() =>
      server.post('/v1/changes?wait=0', { targets }, { 'idempotency-key': `change ${rounds}` }),
    );
    await insist(() => world.post('/actors', { class: 'Hero' }, { 'idempotency-key': `spawn ${rounds}` }));
  }
  proxy.weather = {};

  await until(async () => (await server.feature('Door')).state === (rounds % 2 ? 'Active' : 'Loaded'));
  expect([(await trailOf(server, 'Door')).length, (await until(() => world.actorIds())).length]).toEqual([
    rounds,
    rounds,
  ]);
  const steps = (await server.events(undefined, { types: 'feature.state-changed' })).map(({ data }) => data);
  expect(steps.slice(1).map(({ from }) => from)).toEqual(steps.slice(0, -1).map(({ to }) => to));
});

it('waits for a database that is down at the start, and starts once, however many start together', async () => {
  const postgres = await ownPostgres();
  const cluster = new TestCluster({ files, db: await createDatabase(postgres.url) });
  onTestFinished(() => cluster.dispose());
  await postgres.stop();
  const servers = [cluster.prepare(), cluster.prepare()];
  const starting = Promise.all(servers.map((server) => server.start()));
  for (const server of servers) {
    const [, port] = await until(
      () => /ECONNREFUSED.*"port":(\d+)/.exec(server.program.stderr),
      'its complaint',
      50_000,
    );
    const client = new Client({ url: `http://127.0.0.1:${port}` });
    expectProblem(await client.get('/readyz'), 'storage_unavailable');
    expect((await client.get('/healthz')).status).toBe(200);
  }

  await postgres.start();
  await starting;
  expect(await (await leaderAmong(servers)).read('/v1/cluster')).toMatchObject({
    term: 1,
    processes: [{}, {}],
  });
});

it('refuses a database that it must not use, untouched, and never shows the password', async () => {
  const [foreign, newer, unsafe] = await Promise.all([tempDatabase(), tempDatabase(), tempDatabase()]);
  await query(foreign, 'CREATE TABLE cats (name text)');
  await query(newer, "CREATE TABLE migrations AS SELECT 'Future9' AS name");
  await query(unsafe, `ALTER DATABASE ${new URL(unsafe).pathname.slice(1)} SET synchronous_commit = off`);
  const causes = [
    [foreign, "another program's database"],
    [newer, 'newer release'],
    [unsafe, 'synchronous_commit'],
    [new URL('missing', foreign).href, '"missing" does not exist'],
    ['postgres://postgres@127.0.0.1:port/game', '--db takes'],
  ];
  for (const [db, cause] of causes) {
    const program = new Program(['serve', '--port', '0', '--db', db.replace('@', ':hunter2@')]);
    onTestFinished(() => program.signal('SIGKILL').then(() => undefined));
    expect([await program.exited, program.stderr]).toEqual([1, expect.stringContaining(cause)]);
    expect(program.stderr).not.toContain('hunter2');
  }
  expect(await query(foreign, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")).toEqual([
    { tablename: 'cats' },
  ]);
});
