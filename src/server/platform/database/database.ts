import type { EntityManager, EntitySchema, ObjectLiteral, Repository } from 'typeorm';
import { refusal, RefusalError, STOPPING } from '../errors.js';
import type { Leadership } from '../leadership.js';
import { flagOf } from '../limits.js';
import { Notices, type News } from './notices.js';
import type { Shortage } from './shortage.js';
import type { Transaction } from './transaction.js';
import { Turns } from './turns.js';

export type Store = (transaction: Transaction) => Promise<void>;

/** Runs one transaction, and resolves once it is on disk and its news is in memory. Only a turn has one. */
export type Commit = (store: Store, news?: News) => Promise<void>;

export type Turn<Value> = (commit: Commit) => Promise<Value>;

/** What the services know of either database. */
export abstract class Database {
  /** Whether other processes may be writing to it too. */
  abstract readonly isShared: boolean;
  abstract readonly leadership: Leadership;
  abstract readonly shortage: Shortage;
  readonly notices = new Notices();
  readonly #turns = new Turns();
  #isClosed = false;

  constructor(private readonly maxQueuedWrites: number) {}

  get queuedWrites(): number {
    return this.#turns.waiting;
  }

  /** Sees only what is committed. */
  read<Row extends ObjectLiteral>(entity: EntitySchema<Row>): Repository<Row> {
    return this.reader.getRepository(entity);
  }

  /** No other turn starts meanwhile, in any process, so what this one checks still holds when it commits. */
  async takeTurn<Value>(turn: Turn<Value>): Promise<Value> {
    if (this.queuedWrites >= this.maxQueuedWrites) {
      throw refusal(
        'rate_limited',
        `${this.queuedWrites} writes are already waiting (${flagOf('maxQueuedWrites')}). Try again shortly.`,
      );
    }
    return this.takeOwnTurn(turn);
  }

  /** For what follows from writes that were already accepted, which a full queue must not refuse. */
  takeOwnTurn<Value>(turn: Turn<Value>): Promise<Value> {
    return this.queue(this.#turns, () => this.runTurn(turn));
  }

  /** For rows that no other process keeps in memory: worlds' records, and housekeeping. */
  abstract write(store: Store): Promise<void>;

  /** Writes what is committed to a new SQLite file, while reads and writes go on. */
  abstract copyTo(file: string): Promise<void>;

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#turns.over;
    await this.disconnect();
  }

  protected queue<Value>(turns: Turns, job: () => Promise<Value>): Promise<Value> {
    return this.#isClosed ? Promise.reject(new RefusalError(STOPPING)) : turns.take(job);
  }

  protected abstract get reader(): EntityManager;
  protected abstract runTurn<Value>(turn: Turn<Value>): Promise<Value>;
  protected abstract disconnect(): Promise<void>;
}
