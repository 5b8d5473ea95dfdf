import 'reflect-metadata';
import { ENTITIES } from './app.module.js';
import { copyToPostgres, copyToSqlite, type RowCounts } from './platform/database/copy.js';

export function migrateToPostgres(file: string, url: string): Promise<RowCounts> {
  return copyToPostgres(file, url, ENTITIES);
}

export function backUpPostgres(url: string, file: string): Promise<void> {
  return copyToSqlite(url, file, ENTITIES);
}
