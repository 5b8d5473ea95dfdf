import { join } from 'node:path';
import { expect, it } from 'vitest';
import { tempProject } from '../fixtures/temp-project.js';
import { addBundle, BundleHost } from '../support/bundles.js';
import { runCommand } from '../support/cli.js';
import { startCluster, via } from '../support/cluster.js';
import { rowCounts } from '../support/database.js';
import { expectProblem } from '../support/expectations.js';
import { inSeconds, report, send } from '../support/fleet.js';
import { playerOf } from '../support/players.js';
import { tempDatabase } from '../support/postgres.js';
import { plugins } from '../support/probe.js';
import { startServer } from '../support/server.js';
import { createWorld, gameFiles, giving, spawns } from '../support/worlds.js';

const files = {
  ...gameFiles({ experiences: { Cave: { features: ['Torch'] } } }),
  ...plugins({ Torch: { data: giving('TorchPart') }, Door: {}, Broken: {} }),
};
const key = 'the-admin-key';
const migrate = (from, to) => runCommand({ url: '' }, ['migrate', '--from', from, '--to', to]);

it('moves all of an installation over, once, and only while its server is stopped', async () => {
  const [file, db] = [join(tempProject({}), 'game.db'), await tempDatabase()];
  const old = await startServer({ files, key, db: file });
  await addBundle(old, (await BundleHost.trustedBy(old)).offer('Spring'));
  const season = (server) =>
    server.post(
      '/v1/changes',
      { targets: { Door: 'Active', Spring: 'Active' }, reason: 'Schnee ❄' },
      { 'idempotency-key': 'k' },
    );
  const { id } = (await season(old)).body;
  await send(old, 'PUT', '/v1/features/Broken/kill-switch', { reason: 'It crashes' });
  await send(old, 'POST', '/v1/schedules', { targets: { Door: 'Loaded' }, at: inSeconds(9999) });
  await report(old, 'eu-1', { ttlSeconds: 3600 });
  const viewer = await send(old, 'POST', '/v1/keys', { name: 'reader', role: 'viewer' });
  const world = await createWorld(old, 'match', { experience: 'Cave', record: true });
  await world.batch(spawns(1200));
  const { token } = await playerOf(old, world, 'a7');
  const paths = [
    '/v1/changes',
    '/v1/policy',
    '/v1/keys',
    '/v1/schedules',
    '/v1/agents',
    `${world.path}/actors?limit=10000`,
  ];
  const readAll = (server) =>
    Promise.all([
      ...paths.map((path) => server.read(path)),
      server.read('/v1/features').then(({ items }) => items),
    ]);
  await createWorld(old, 'fleeting', { durable: false, record: true });
  await old.read('/v1/worlds/fleeting/recording');
  const [before, cursor, events] = [await readAll(old), await old.cursor(), await old.events()];

  expect(await migrate(file, db)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Another gameplane server'),
  });
  await old.stop();
  expect(await migrate(file, db)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/world_records +12\d\d/),
  });
  expect(await rowCounts(db)).toEqual({ ...(await rowCounts(file)), sqlite_sequence: undefined });
  expect(await migrate(file, db)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('already in use'),
  });

  const { servers } = await startCluster(2, { files, key, db });
  expect(await readAll(servers[1])).toEqual(before);
  expect((await servers[1].events()).slice(0, events.length)).toEqual(events);
  expect((await servers[1].as(viewer.key).events(cursor))[0].seq).toBe(events.length + 1);
  expect((await season(servers[1])).body.id).toBe(id);
  expect((await via(servers[1].as(token), world).get('/actors/a7')).status).toBe(200);
  expect((await servers[1].read(`${world.path}/recording`)).steps.length).toBeGreaterThan(1);
  expect((await servers[1].read('/v1/worlds/fleeting/recording')).endedAt).not.toBeNull();
  expectProblem(await servers[1].post('/v1/worlds', { id: world.id }), 'already_exists');
});

it('names what is wrong with its arguments', async () => {
  const [folder, db] = [
    tempProject({ 'notes.txt': 'Not a database, and longer than the header of one. '.repeat(9) }),
    await tempDatabase(),
  ];
  const replies = await Promise.all([
    migrate(join(folder, 'missing.db'), db),
    migrate(join(folder, 'notes.txt'), db),
    migrate(join(folder, 'notes.txt'), 'other.db'),
  ]);
  expect(replies).toMatchObject(
    ['no file', 'not a database', '--to takes'].map((cause) => ({
      code: 1,
      stderr: expect.stringContaining(cause),
    })),
  );
  expect(await rowCounts(db)).toEqual({});
});
