// The only file that names the driver, whose upstream is archived.
import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { open as openFile, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import sqlite3 from 'sqlite3';
import { DataSource, QueryFailedError, type EntitySchema, type QueryRunner } from 'typeorm';
import { MIGRATIONS } from '../../../../migrations/index.js';
import { describeThrown } from '../../../engine/kernel/result.js';
import { StartError } from '../errors.js';
import { refuseUnknownContents, type Connections } from './connections.js';

const LIST_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table'";
const BUSY_TIMEOUT_MS = 5000;
// The log grows for as long as a backup reads, and would otherwise stay that large.
const IDLE_LOG_BYTES = 64 * 1024 * 1024;
/** This byte of a file's header is 1 until the file has had a write-ahead log. */
const LOG_MODE_OFFSET = 18;

/** TypeORM would turn on the driver's tracing, which prints every statement's values just in case. */
const QUIET_DRIVER = { verbose: () => sqlite3 };

/** Changes nothing, and yet has to reach the disk, which an update to the same values does not. */
export const TRIAL_WRITE = 'PRAGMA user_version = 0';

/** A full disk shows as FULL, and a quota or a limit on file size as IOERR. */
export function isShortage(message: string): boolean {
  return /^SQLITE_(FULL|IOERR|BUSY|NOMEM|CANTOPEN)/.test(message);
}

/** TypeORM runs only one statement at a time. */
export async function runScript(runner: QueryRunner, script: string): Promise<void> {
  const connection = (await runner.connect()) as sqlite3.Database;
  await new Promise<void>((resolve, reject) =>
    connection.exec(script, (error) => (error ? reject(new QueryFailedError('', [], error)) : resolve())),
  );
}

export async function openSqlite(file: string, entities: EntitySchema[]): Promise<Connections> {
  const opened: DataSource[] = [];
  const open = async (database: string, flags?: number): Promise<DataSource> => {
    const source = new DataSource({
      type: 'sqlite',
      driver: QUIET_DRIVER,
      database,
      flags,
      entities,
      migrations: MIGRATIONS,
      synchronize: false,
    });
    opened.unshift(await source.initialize());
    return source;
  };
  const close = async (): Promise<void> => {
    for (const source of opened.splice(0)) if (source.isInitialized) await source.destroy();
  };

  try {
    mkdirSync(dirname(file), { recursive: true });
    await claim(await open(`${existsSync(file) ? realpathSync(file) : file}-owner`), file);
    await refuseStrayLog(file);
    // Closing a connection that may write would fold a killed server's log into a file that is being refused.
    const hasLog = existsSync(file) && existsSync(`${realpathSync(file)}-wal`);
    const inspector = await open(file, hasLog ? sqlite3.OPEN_READONLY : undefined);
    await refuseDamage(inspector, file);
    await refuseUnknownContents(inspector, await inspector.query(LIST_TABLES), file);
    const writer = hasLog ? await open(file) : inspector;
    if (hasLog) await inspector.destroy();
    await writer.query(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    await writer.query('PRAGMA journal_mode = WAL');
    await writer.query('PRAGMA synchronous = FULL');
    await writer.query(`PRAGMA journal_size_limit = ${IDLE_LOG_BYTES}`);
    await writer.runMigrations({ transaction: 'all' });
    const reader = await open(file, sqlite3.OPEN_READONLY);
    await reader.query(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    return { writer, reader, close };
  } catch (error) {
    await close();
    throw error instanceof StartError
      ? error
      : new StartError(`The database ${file} cannot be opened: ${describeThrown(error)}`);
  }
}

/**
 * Writes what is committed in `file` to the new file `copy`. It reads one snapshot on a connection of its
 * own, so a server's writes and reads go on meanwhile.
 */
export async function copySqlite(file: string, copy: string): Promise<void> {
  const source = new DataSource({
    type: 'sqlite',
    driver: sqlite3,
    database: file,
    flags: sqlite3.OPEN_READONLY,
  });
  // Only its owner may read it, since it holds what signs player tokens.
  const written = await openFile(copy, 'wx', 0o600);
  try {
    await source.initialize();
    await source.query(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    const ours = await source.query<unknown[]>("SELECT 1 FROM sqlite_master WHERE name = 'control_epochs'");
    if (ours.length === 0) throw new Error('it is not a gameplane database');
    await source.query('VACUUM INTO ?', [copy]);
    await written.sync();
  } catch (error) {
    await rm(copy, { force: true });
    throw error;
  } finally {
    await written.close();
    if (source.isInitialized) await source.destroy();
  }
}

/** SQLite would lay the log of a killed server over a backup that was put in its database's place. */
async function refuseStrayLog(file: string): Promise<void> {
  const log = existsSync(file) && `${realpathSync(file)}-wal`;
  if (!log || !statSync(log, { throwIfNoEntry: false })?.size) return;
  const handle = await openFile(file);
  const { buffer } = await handle.read(Buffer.alloc(1), 0, 1, LOG_MODE_OFFSET).finally(() => handle.close());
  if (buffer[0] !== 1) return;
  throw new StartError(
    `${file} is a backup, but ${log} is the log of the database that was there before. Both were left untouched. Move the log away to restore the backup.`,
  );
}

/** The lock is a transaction on an empty file beside the database, so the system drops it with the process. */
async function claim(owner: DataSource, file: string): Promise<void> {
  try {
    await owner.query('PRAGMA journal_mode = MEMORY');
    await owner.query('BEGIN EXCLUSIVE');
  } catch (error) {
    if (!describeThrown(error).includes('SQLITE_BUSY')) throw error;
    throw new StartError(`Another gameplane server is using ${file}. Stop it, or pass another --db.`);
  }
}

/** Damage would otherwise show only when its page is read, after more had been written on top of it. */
async function refuseDamage(source: DataSource, file: string): Promise<void> {
  const finding = await source.query<{ quick_check: string }[]>('PRAGMA quick_check(1)').then(
    ([row]) => row?.quick_check,
    (error: unknown) => {
      if (!describeThrown(error).includes('SQLITE_CORRUPT')) throw error;
      return describeThrown(error);
    },
  );
  if (finding === 'ok') return;
  throw new StartError(
    `${file} is damaged (${finding?.split('\n').at(-1)}), and was left untouched. Restore a backup, or pass another --db.`,
  );
}
