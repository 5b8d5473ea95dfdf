import 'reflect-metadata';
import { ENTITIES } from './app.module.js';
import { copyToPostgres, copyToSqlite, type RowCounts } from './platform/database/copy.js';
import { endRecordingsWithoutWorlds } from './worlds/recordings/recording-store.js';

export function migrateToPostgres(file: string, url: string): Promise<RowCounts> {
  return copyToPostgres(file, url, ENTITIES, endRecordingsWithoutWorlds);
}

export function backUpPostgres(url: string, file: string): Promise<void> {
  return copyToSqlite(url, file, ENTITIES);
}
