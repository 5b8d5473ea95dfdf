import { QueryFailedError, type EntitySchema, type ObjectLiteral, type Repository } from 'typeorm';
import { refusal, RefusalError, STOPPING } from '../errors.js';
import { flagOf } from '../limits.js';
import type { Log } from '../log.js';
import { Shortage, ShortageError } from './shortage.js';
import { isShortage, TRIAL_WRITE, type Connections } from './sqlite.js';
import { Transaction } from './transaction.js';

export type Store = (transaction: Transaction) => Promise<void>;

/** Runs one transaction and resolves once it is on disk. Only a turn in the queue has one. */
export type Commit = (store: Store) => Promise<void>;

/** Transactions that overlap on one SQLite connection lose writes silently, so all writes take turns. */
export class Database {
  readonly shortage: Shortage;
  #lastTurn: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  #isClosed = false;

  constructor(
    private readonly connections: Connections,
    private readonly maxQueuedWrites: number,
    private readonly log: Log,
  ) {
    this.shortage = new Shortage(() => this.takeOwnTurn(() => connections.writer.query(TRIAL_WRITE)), log);
  }

  get queuedWrites(): number {
    return this.#waiting;
  }

  /** Sees only what is committed. */
  read<Row extends ObjectLiteral>(entity: EntitySchema<Row>): Repository<Row> {
    return this.connections.reader.getRepository(entity);
  }

  /** No other write starts during a turn, so what the turn checks still holds when it commits. */
  async takeTurn<Value>(turn: (commit: Commit) => Promise<Value>): Promise<Value> {
    if (this.#waiting >= this.maxQueuedWrites) {
      throw refusal(
        'rate_limited',
        `${this.#waiting} writes are already waiting (${flagOf('maxQueuedWrites')}). Try again shortly.`,
      );
    }
    return this.takeOwnTurn(turn);
  }

  /** For what follows from writes that were already accepted, which a full queue must not refuse. */
  async takeOwnTurn<Value>(turn: (commit: Commit) => Promise<Value>): Promise<Value> {
    if (this.#isClosed) throw new RefusalError(STOPPING);
    this.#waiting += 1;
    const result = this.#lastTurn.then(() => turn((store) => this.#commit(store)));
    this.#lastTurn = result.catch(() => undefined).finally(() => (this.#waiting -= 1));
    return result;
  }

  /** The server's own housekeeping. */
  write(store: Store): Promise<void> {
    return this.takeOwnTurn((commit) => commit(store));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#lastTurn;
    await this.connections.close();
  }

  // Plain statements, because TypeORM's own count of open transactions goes wrong once SQLite has
  // rolled one back by itself, as it does on a full disk.
  async #commit(store: Store): Promise<void> {
    const runner = this.connections.writer.createQueryRunner();
    try {
      await runner.query('BEGIN');
      const transaction = new Transaction(runner);
      await store(transaction);
      await transaction.finish();
      await runner.query('COMMIT');
    } catch (error) {
      await runner.query('ROLLBACK').catch(() => undefined);
      if (!(error instanceof QueryFailedError)) throw error;
      throw this.#explain(error);
    } finally {
      await runner.release();
    }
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
