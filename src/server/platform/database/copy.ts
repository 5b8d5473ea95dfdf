import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { DataSource, EntitySchema, ObjectLiteral, QueryRunner } from 'typeorm';
import { labelOf } from '../database-url.js';
import { StartError } from '../errors.js';
import type { Store } from './database.js';
import { openPool, preparePostgres } from './postgres.js';
import { DirectSender } from './sender.js';
import { copySqlite, openSqlite } from './sqlite.js';
import { Transaction } from './transaction.js';

/** Few enough that a page of recordings fits in memory. */
const ROWS_IN_A_PAGE = 500;

/** Only a running cluster has a use for these, and one that starts afresh fills them itself. */
const CLUSTER_TABLES = new Set(['cluster_facts', 'processes', 'feature_positions', 'world_placements']);

/** By table. */
export type RowCounts = Record<string, number>;

/** A read-only transaction that sees one moment for as long as it is kept. */
export async function openSnapshot(source: DataSource): Promise<QueryRunner> {
  const runner = source.createQueryRunner();
  try {
    await runner.query('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY');
    await runner.query('SET LOCAL idle_in_transaction_session_timeout = 0');
    return runner;
  } catch (error) {
    await runner.release();
    throw error;
  }
}

/** Into a database that no server has used. `file` is opened as a server would open it, so none may be. */
export async function copyToPostgres(
  file: string,
  url: string,
  entities: EntitySchema[],
  finish: Store,
): Promise<RowCounts> {
  const from = await openSqlite(file, entities);
  try {
    await preparePostgres(url, entities);
    return await withPostgres(url, entities, async (source) => {
      const to = source.createQueryRunner();
      await to.query('BEGIN');
      const [control] = (await to.query('SELECT revision::float8 FROM control FOR UPDATE')) as {
        revision: number;
      }[];
      if (control?.revision !== 0)
        throw new StartError(
          `${labelOf(url)} is already in use, and was left untouched. Name an empty database.`,
        );
      const counts = await copyRows(from.reader.createQueryRunner(), to, entities);
      await Transaction.run(new DirectSender(to), finish);
      // A server that started meanwhile then finds the journal changed, and reads the database afresh.
      await to.query("UPDATE journal SET revision = 1, id = 'migrated'");
      await to.query('UPDATE control SET revision = 1');
      await to.query('COMMIT');
      return counts;
    });
  } finally {
    await from.close();
  }
}

/** Writes one moment of a PostgreSQL database to the new file `copy`. */
export async function copyToSqlite(url: string, copy: string, entities: EntitySchema[]): Promise<void> {
  const folder = await mkdtemp(`${copy}-`);
  const draft = join(folder, 'draft.db');
  try {
    const to = await openSqlite(draft, entities);
    await withPostgres(url, entities, async (source) => {
      const runner = to.writer.createQueryRunner();
      await runner.query('BEGIN');
      await copyRows(await openSnapshot(source), runner, entities);
      await runner.query('COMMIT');
    }).finally(() => to.close());
    await copySqlite(draft, copy);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function withPostgres<Value>(
  url: string,
  entities: EntitySchema[],
  use: (source: DataSource) => Promise<Value>,
): Promise<Value> {
  const source = await openPool({ url, name: 'gameplane', idleMs: 0 }, entities, { size: 1, statementMs: 0 });
  return use(source).finally(() => source.destroy());
}

async function copyRows(from: QueryRunner, to: QueryRunner, entities: EntitySchema[]): Promise<RowCounts> {
  const counts: RowCounts = {};
  for (const entity of entities.filter(({ options }) => !CLUSTER_TABLES.has(options.name))) {
    let count = 0;
    for await (const rows of pagesOf(from, entity)) {
      await Transaction.run(new DirectSender(to), (transaction) => transaction.insert(entity, rows));
      count += rows.length;
    }
    counts[entity.options.name] = count;
  }
  return counts;
}

async function* pagesOf(from: QueryRunner, entity: EntitySchema): AsyncGenerator<ObjectLiteral[]> {
  const keys = from.connection.getMetadata(entity).primaryColumns.map(({ propertyName }) => propertyName);
  const [columns, marks] = [keys.map((key) => `item.${key}`), keys.map((key) => `:${key}`)];
  let last: ObjectLiteral | undefined;
  do {
    const query = from.manager.createQueryBuilder<ObjectLiteral>(entity, 'item').limit(ROWS_IN_A_PAGE);
    for (const column of columns) query.addOrderBy(column);
    if (last) query.where(`(${columns.join(', ')}) > (${marks.join(', ')})`, last);
    const rows = await query.getMany();
    yield rows;
    last = rows[ROWS_IN_A_PAGE - 1];
  } while (last);
}
