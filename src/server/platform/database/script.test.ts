import fc from 'fast-check';
import { DataSource } from 'typeorm';
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { Script } from './script.js';
import { DirectSender, type Sender } from './sender.js';

const source = new DataSource({ type: 'sqlite', database: ':memory:' });
beforeAll(async () => {
  await source.initialize();
  await source.query('CREATE TABLE notes (words text, amount bigint)');
});
beforeEach(() => source.query('DELETE FROM notes'));
afterAll(() => source.destroy());

const READ_ALL = 'SELECT hex(words) AS bytes, typeof(words) AS type, amount FROM notes';
const toInsert = (rows) => ({ head: 'INSERT INTO notes VALUES ', rows, tail: '' });
const piece = fc.oneof(
  fc.constantFrom(
    "'",
    '"',
    '\\',
    '\0',
    '?',
    ';',
    '--',
    '/*',
    '$&',
    '\n',
    '\ud83d',
    '\ude00',
    "');DROP TABLE notes;--",
  ),
  fc.string({ unit: 'binary', maxLength: 4 }),
);
const words = fc.array(piece).map((pieces) => pieces.join(''));

async function storedBy(sender: Sender, rows) {
  await sender.execute('DELETE FROM notes', []);
  await sender.insert(toInsert(rows));
  await sender.execute('INSERT INTO notes VALUES (?, ?)', rows[0]);
  const stored = await sender.query(READ_ALL, []);
  expect(stored).toHaveLength(rows.length + 1);
  return stored;
}

it('stores any text and number exactly as binding them does', async () => {
  const runner = source.createQueryRunner();
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(words, fc.maxSafeInteger()), { minLength: 1 }), async (rows) => {
      expect(await storedBy(new Script(runner), rows)).toEqual(
        await storedBy(new DirectSender(runner), rows),
      );
    }),
    { seed: 1, numRuns: 300 },
  );
});

it('sends a long script in parts, and loses no row between them', async () => {
  const script = new Script(source.createQueryRunner());
  await script.insert(toInsert(Array.from({ length: 25 }, (_, index) => ['x'.repeat(100_000), index])));
  expect(await source.query('SELECT count(*) AS rows FROM notes')).toEqual([{ rows: 20 }]);
  expect(await script.query('SELECT count(DISTINCT amount) AS rows FROM notes', [])).toEqual([{ rows: 25 }]);
});

it.each([undefined, null, NaN, true, {}, ['a']])('refuses the value %s', async (value) => {
  const script = new Script(source.createQueryRunner());
  await expect(script.insert(toInsert([[value, 1]]))).rejects.toThrow('text or a finite number');
});

it('stops at the first statement that fails', async () => {
  const script = new Script(source.createQueryRunner());
  await script.execute('INSERT INTO nowhere VALUES (?)', ['a']);
  await script.insert(toInsert([['b', 1]]));
  await expect(script.send()).rejects.toThrow('no such table');
  expect(await source.query(READ_ALL)).toEqual([]);
});
