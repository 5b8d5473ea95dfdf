import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { FileDatabase } from '../../src/server/platform/database/file-database.js';
import { ShortageError } from '../../src/server/platform/database/shortage.js';
import { openSqlite } from '../../src/server/platform/database/sqlite.js';
import { receiptEntity } from '../../src/server/platform/database/receipts.js';
import { StartError } from '../../src/server/platform/errors.js';
import { Log } from '../../src/server/platform/log.js';
import { tempProject } from '../fixtures/temp-project.js';

const PAGE_BYTES = 4096;
const FILL = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200)
  INSERT INTO control_events (seq, type, at, data) SELECT i, 'filler', '', hex(zeroblob(500)) FROM n`;

const newFile = () => join(tempProject({}), 'gameplane.db');

async function soundBytes() {
  const file = newFile();
  const connections = await openSqlite(file, []);
  await connections.writer.query(FILL);
  await connections.close();
  return readFileSync(file);
}

async function expectRefusedUntouched(file, message) {
  const contents = () =>
    ['', '-wal'].map((suffix) => existsSync(file + suffix) && readFileSync(file + suffix, 'base64'));
  const before = contents();
  const error = await openSqlite(file, []).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(StartError);
  expect(error.message).toMatch(message);
  expect(contents().map((each, index) => each === before[index])).toEqual([true, true]);
}

it.each<[string, (bytes: Buffer) => Buffer]>([
  ['is cut short', (bytes) => bytes.subarray(0, bytes.length / 2)],
  ['has lost its schema', (bytes) => bytes.fill(0xff, 100, PAGE_BYTES)],
  ['has a page of zeros that no start would read', (bytes) => bytes.fill(0, bytes.length - PAGE_BYTES)],
])('refuses a database that %s, and leaves it untouched', async (_, damage) => {
  const file = newFile();
  writeFileSync(file, damage(await soundBytes()));
  await expectRefusedUntouched(
    file,
    /gameplane\.db is damaged \(.+\), and was left untouched\. Restore a backup/,
  );
});

it('refuses what a newer release left when it was killed, and leaves its log untouched too', async () => {
  const [running, killed] = [newFile(), newFile()];
  const connections = await openSqlite(running, []);
  await connections.writer.query("INSERT INTO migrations (timestamp, name) VALUES (9, 'Future9')");
  for (const suffix of ['', '-wal']) copyFileSync(running + suffix, killed + suffix);
  await connections.close();
  await expectRefusedUntouched(killed, /newer release \(it has the migration Future9\)/);
});

it('takes SQLITE_FULL for a shortage, rolls the whole write back, and writes again once there is room', async () => {
  const connections = await openSqlite(newFile(), [receiptEntity]);
  const database = new FileDatabase(connections, 10, new Log('silent'));
  const row = (key, answer) => ({ credential: '', key, fingerprint: '', answer, expiresAtMs: 0 });
  const write = () =>
    database.write(async (transaction) => {
      await transaction.insert(receiptEntity, [row('small', '')]);
      await transaction.insert(receiptEntity, [row('large', 'x'.repeat(100_000))]);
    });
  await connections.writer.query('PRAGMA max_page_count = 1');
  await expect(write()).rejects.toBeInstanceOf(ShortageError);
  expect(database.shortage.refusal?.detail).toContain('SQLITE_FULL');
  expect(await database.read(receiptEntity).count()).toBe(0);
  await connections.writer.query('PRAGMA max_page_count = 100000');
  await write();
  expect(await database.read(receiptEntity).count()).toBe(2);
  await database.close();
});
