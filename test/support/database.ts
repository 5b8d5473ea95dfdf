import sqlite3 from 'sqlite3';
import type { Json } from './client.js';

/** Runs one statement on a SQLite file, as another program would. */
export function query(file: string, sql: string): Promise<Json[]> {
  return new Promise((resolve, reject) => {
    const database = new sqlite3.Database(file);
    database.all(sql, (error, rows) => database.close(() => (error ? reject(error) : resolve(rows))));
  });
}

export async function rowCounts(file: string): Promise<Record<string, number>> {
  const counts: Record<string, number> = {};
  for (const { name } of await query(file, "SELECT name FROM sqlite_master WHERE type = 'table'"))
    counts[name] = (await query(file, `SELECT count(*) AS rows FROM "${name}"`))[0].rows;
  return counts;
}
