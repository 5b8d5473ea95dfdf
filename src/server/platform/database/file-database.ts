import { QueryFailedError, type EntityManager } from 'typeorm';
import { refusal, type RefusalError } from '../errors.js';
import { Leadership } from '../leadership.js';
import type { Log } from '../log.js';
import type { Connections } from './connections.js';
import { Database, type Store, type Turn } from './database.js';
import type { News } from './notices.js';
import { Script } from './script.js';
import { Shortage, ShortageError } from './shortage.js';
import { copySqlite, isShortage, TRIAL_WRITE } from './sqlite.js';
import { Transaction } from './transaction.js';

/** SQLite. Transactions that overlap on its one connection lose writes silently, so all writes take turns. */
export class FileDatabase extends Database {
  readonly isShared = false;
  readonly leadership = Leadership.unopposed();
  readonly shortage: Shortage;

  constructor(
    private readonly connections: Connections,
    maxQueuedWrites: number,
    private readonly log: Log,
  ) {
    super(maxQueuedWrites);
    this.shortage = new Shortage(() => this.takeOwnTurn(() => connections.writer.query(TRIAL_WRITE)), log);
  }

  write(store: Store): Promise<void> {
    return this.takeOwnTurn((commit) => commit(store));
  }

  copyTo(file: string): Promise<void> {
    return copySqlite(String(this.connections.writer.options.database), file);
  }

  protected get reader(): EntityManager {
    return this.connections.reader.manager;
  }

  protected runTurn<Value>(turn: Turn<Value>): Promise<Value> {
    return turn((store, news) => this.#commit(store, news));
  }

  protected disconnect(): Promise<void> {
    return this.connections.close();
  }

  // Plain statements, because TypeORM's own count of open transactions goes wrong once SQLite has
  // rolled one back by itself, as it does on a full disk.
  async #commit(store: Store, news: News | undefined): Promise<void> {
    const runner = this.connections.writer.createQueryRunner();
    try {
      const script = new Script(runner);
      await script.execute('BEGIN');
      await Transaction.run(script, store);
      await script.execute('COMMIT');
      await script.send();
    } catch (error) {
      await runner.query('ROLLBACK').catch(() => undefined);
      if (!(error instanceof QueryFailedError)) throw error;
      throw this.#explain(error);
    } finally {
      await runner.release();
    }
    news?.apply?.();
  }

  /** Only by its message: the error also holds the statement's values, which do not belong in a log. */
  #explain({ message }: Error): RefusalError {
    const what = `The database refused a write (${message}).`;
    if (!isShortage(message)) {
      this.log.pino.error({ cause: message }, 'the database refused a write');
      return refusal('storage_unavailable', `${what} If its file is damaged, restore a backup.`);
    }
    const error = new ShortageError({
      code: 'storage_unavailable',
      detail: `${what} Free some space and try again.`,
    });
    this.shortage.note(error.refusal);
    return error;
  }
}
