import { ENTITIES } from './app.module.js';
import { newProcessId } from './cluster/identity.js';
import type { Config } from './platform/config.js';
import { isPostgresUrl } from './platform/database-url.js';
import type { Database } from './platform/database/database.js';
import { FileDatabase } from './platform/database/file-database.js';
import { SharedDatabase } from './platform/database/shared-database.js';
import { openSqlite } from './platform/database/sqlite.js';
import type { Log } from './platform/log.js';

export async function openDatabase({ db, leaseSeconds, limits }: Config, log: Log): Promise<Database> {
  if (!isPostgresUrl(db))
    return new FileDatabase(await openSqlite(db, ENTITIES), limits.maxQueuedWrites, log);
  // A process that freezes in a transaction has lost its locks well before anyone takes over from it.
  const address = { url: db, name: newProcessId(), idleMs: leaseSeconds * 500 };
  return SharedDatabase.open(address, ENTITIES, limits.maxQueuedWrites, log);
}
