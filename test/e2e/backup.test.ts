import { once } from 'node:events';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { get } from 'node:http';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createApi } from '../../src/client/index.js';
import { addBundle, BundleHost } from '../support/bundles.js';
import { runCommand } from '../support/cli.js';
import { query } from '../support/database.js';
import { playerOf } from '../support/players.js';
import { ON_POSTGRES } from '../support/postgres.js';
import { sharedServer, startServer, until, type TestServer } from '../support/server.js';
import { createWorld, spawns, TestWorld } from '../support/worlds.js';

async function download(server: TestServer, name = 'copy.db'): Promise<string> {
  const file = join(server.folder, name);
  writeFileSync(file, await createApi({ url: server.url, key: server.key }).getBackup());
  return file;
}

test('serving a backup restores it, downloads its bundles again, and refuses cursors from beyond it', async () => {
  const server = await startServer({ key: 'the-admin-key-of-this-test' });
  const host = await BundleHost.trustedBy(server);
  await addBundle(server, host.offer('Spring'));
  const before = await server.cursor();
  await server.post('/v1/features/Spring/activate');
  const world = await createWorld(server, 'match');
  await world.spawn('ada');
  const { token } = await playerOf(server, world, 'ada');
  const db = await download(server);
  await world.spawn('lost');
  await server.post('/v1/features/Shop/load');
  const beyond = await server.cursor();

  const restored = await startServer({ db, key: server.key });
  expect(await new TestWorld(restored.as(token), 'match').actorIds()).toEqual(['ada']);
  // The new history is then longer than the one that was lost.
  await restored.post('/v1/features/Winter/activate');

  expect(await restored.feature('Spring')).toMatchObject({ state: 'Active' });
  expect(host.requests).toEqual(['/Spring', '/Spring']);
  expect((await restored.feature('Shop')).targetState).not.toBe('Loaded');
  expect((await restored.get(`/v1/events?after=${beyond}`)).body.code).toBe('cursor_expired');
  const changes = await restored.events(before, { types: 'change.stored' });
  expect(changes.map(({ data }) => Object.keys(data.after))).toEqual([['Spring'], ['Winter']]);
});

test.skipIf(ON_POSTGRES)(
  "a backup put in a killed server's place is not mixed with that server's log",
  async () => {
    const server = await startServer();
    const backup = await download(server);
    await server.post('/v1/features/Winter/activate');
    await server.kill();
    copyFileSync(backup, server.db);

    await expect(server.start()).rejects.toThrow(/is a backup, but .*-wal is the log/);
    expect(readFileSync(server.db).equals(readFileSync(backup))).toBe(true);

    rmSync(`${server.db}-wal`);
    writeFileSync(`${server.db}-copying`, 'what a crash left of a backup');
    await server.start();
    expect((await server.feature('Winter')).state).toBe('Registered');
    expect(existsSync(`${server.db}-copying`)).toBe(false);
  },
);

describe('while serving', () => {
  const server = sharedServer();
  const command = (...args: string[]) => runCommand(server, ['backup', ...args], { GAMEPLANE_DB: server.db });

  test('both ways hold every answered write, and no half of one', async () => {
    const world = await createWorld(server, 'busy');
    let [answered, isWriting] = [0, true];
    const writing = (async () => {
      for (; isWriting; answered += 1) await world.batch(spawns(7, `batch${answered}-`));
    })();
    const viaCommand = async (name: string) => {
      const file = join(server.folder, name);
      expect(await command(file)).toMatchObject({ code: 0, stdout: expect.stringContaining(name) });
      return file;
    };

    for (const [index, take] of [viaCommand, (name: string) => download(server, name)].entries()) {
      await until(() => answered > 3);
      const promised = answered;
      const file = await take(`it's ${index}.db`);
      const [{ actors }] = await query(
        file,
        "SELECT count(*) actors FROM world_records WHERE key LIKE '%batch%'",
      );
      expect(await query(file, 'PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
      expect(actors).toBeGreaterThanOrEqual(promised * 7);
      expect(actors % 7).toBe(0);
    }
    isWriting = false;
    await writing;
    expect(statSync(join(server.folder, "it's 0.db")).mode & 0o077).toBe(0);
  });

  test.skipIf(ON_POSTGRES)(
    'writes are answered during the copy, and downloads that stall hold two places until they leave',
    async () => {
      await query(
        server.db,
        'CREATE TABLE ballast AS WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 600000) SELECT i, zeroblob(99) FROM n',
      );
      const isCopying = () => existsSync(`${server.db}-copying`);
      const requests = [1, 2].map(() => get(`${server.url}/v1/backup`).on('error', () => {}));
      let [hasCopied, writesInside] = [false, 0];
      void Promise.all(requests.map((request) => once(request, 'response'))).then(() => (hasCopied = true));
      while (!hasCopied) {
        const wasCopying = isCopying();
        expect((await server.put('/v1/policy', {})).status).toBe(200);
        if (wasCopying && isCopying()) writesInside += 1;
      }

      // One write could fall between the two copies.
      expect(writesInside).toBeGreaterThan(2);
      expect((await server.get('/v1/backup')).body).toMatchObject({ code: 'rate_limited' });
      for (const request of requests) request.destroy();
      await query(server.db, 'DROP TABLE ballast');
      await until(async () => (await server.get('/v1/backup')).status === 200);
      expect(readdirSync(dirname(server.db)).filter((name) => name.includes('copying'))).toEqual([]);
    },
  );

  test('the command overwrites nothing, and leaves nothing when it fails', async () => {
    const folder = join(server.folder, 'refusals');
    const [fresh, notes, other] = ['fresh.db', 'notes.txt', 'other.db'].map((name) => join(folder, name));
    mkdirSync(folder);
    writeFileSync(notes!, 'Not a database, and longer than the header of one. '.repeat(9));
    await query(other!, 'CREATE TABLE cats (name)');

    const refusals = await Promise.all([
      command(notes!),
      command(fresh!, '--db', join(folder, 'missing.db')),
      command(join(folder, 'nowhere', 'fresh.db')),
      command(join(folder, 'a.db'), '--db', notes!),
      command(join(folder, 'b.db'), '--db', other!),
    ]);

    const causes = [
      'already exists',
      'no such file',
      'no folder',
      'not a database',
      'not a gameplane database',
    ];
    expect(refusals).toMatchObject(
      causes.map((cause) => ({ code: 1, stderr: expect.stringContaining(cause) })),
    );
    expect(readdirSync(folder)).toEqual(['notes.txt', 'other.db']);
  });
});
