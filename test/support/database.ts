import { readFileSync } from 'node:fs';
import sqlite3 from 'sqlite3';
import { queryPostgres } from '../../bench/support/postgres.js';
import { isPostgresUrl } from '../../src/server/platform/database-url.js';
import type { Json } from './client.js';

/** Runs one statement on a server's database, as another program would. */
export function query(db: string, sql: string): Promise<Json[]> {
  if (isPostgresUrl(db)) return queryPostgres(db, sql);
  return new Promise((resolve, reject) => {
    const database = new sqlite3.Database(db);
    database.all(sql, (error, rows) => database.close(() => (error ? reject(error) : resolve(rows))));
  });
}

async function tablesOf(db: string): Promise<string[]> {
  const sql = isPostgresUrl(db)
    ? 'SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema()'
    : "SELECT name FROM sqlite_master WHERE type = 'table'";
  return (await query(db, sql)).map(({ name }) => name);
}

export async function rowCounts(db: string): Promise<Record<string, number>> {
  const counts: Record<string, number> = {};
  for (const name of await tablesOf(db))
    counts[name] = Number((await query(db, `SELECT count(*) AS rows FROM "${name}"`))[0].rows);
  return counts;
}

/** All that is stored, to search for what must not be. */
export async function storedText(db: string): Promise<string> {
  if (!isPostgresUrl(db)) return ['', '-wal'].map((suffix) => readFileSync(db + suffix, 'latin1')).join();
  let text = '';
  for (const name of await tablesOf(db)) text += JSON.stringify(await query(db, `SELECT * FROM "${name}"`));
  return text;
}
