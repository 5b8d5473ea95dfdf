import type { EntityManager, EntitySchema, QueryRunner } from 'typeorm';
import { refusal, type RefusalError } from '../errors.js';
import { Leadership } from '../leadership.js';
import type { Log } from '../log.js';
import { copyToSqlite, openSnapshot } from './copy.js';
import { Database, type Commit, type Store, type Turn } from './database.js';
import { Journal } from './journal.js';
import type { Fault } from './postgres-errors.js';
import { openPool, preparePostgres, type Pool, type PostgresAddress } from './postgres.js';
import { DirectSender } from './sender.js';
import { Shortage, ShortageError } from './shortage.js';
import { Transaction } from './transaction.js';
import { Turns } from './turns.js';

/** One for turns, and one for all other writes. */
const WRITERS = 2;
const READERS = 5;
const LOCK_CONTROL_ROW = 'SELECT revision::float8, term::float8 FROM control FOR UPDATE';
/** It changes nothing, and yet a standby or a full disk refuses it. */
const TRIAL_WRITE = 'UPDATE journal SET id = id WHERE revision = (SELECT min(revision) FROM journal)';

interface Pools {
  readonly writer: Pool;
  readonly reader: Pool;
}

/** PostgreSQL. A turn locks the control row and takes in what other processes wrote, before it checks anything. */
export class SharedDatabase extends Database {
  readonly isShared = true;
  readonly leadership = new Leadership();
  readonly shortage: Shortage;
  readonly journal: Journal;
  /** Apart from the turns, so that no world waits for the control row. */
  readonly #plainWrites = new Turns();
  #snapshot: QueryRunner | undefined;

  private constructor(
    readonly address: PostgresAddress,
    private readonly pools: Pools,
    private readonly entities: EntitySchema[],
    maxQueuedWrites: number,
    private readonly log: Log,
  ) {
    super(maxQueuedWrites);
    this.shortage = new Shortage(() => pools.writer.query(TRIAL_WRITE), log);
    this.journal = new Journal(pools.reader.manager, this.notices);
  }

  static async open(
    address: PostgresAddress,
    entities: EntitySchema[],
    maxQueuedWrites: number,
    log: Log,
  ): Promise<SharedDatabase> {
    await preparePostgres(address.url, entities);
    let database: SharedDatabase | undefined;
    const explain = (fault: Fault): Error => database?.explain(fault) ?? new Error(fault.cause);
    const writer = await openPool(address, entities, { size: WRITERS }, explain);
    try {
      const reader = await openPool(address, entities, { size: READERS }, explain);
      return (database = new SharedDatabase(address, { writer, reader }, entities, maxQueuedWrites, log));
    } catch (error) {
      await writer.destroy();
      throw error;
    }
  }

  /** While `load` runs, every read sees one moment, and the journal goes on from that moment. */
  async loadMemory<Value>(load: () => Promise<Value>): Promise<Value> {
    const snapshot = (this.#snapshot = await openSnapshot(this.pools.reader));
    try {
      await this.journal.startIn(snapshot.manager);
      return await load();
    } finally {
      this.#snapshot = undefined;
      await end(snapshot);
    }
  }

  /** A read that is not of one entity. */
  query<Row>(statement: string, values?: unknown[]): Promise<Row[]> {
    return this.reader.query(statement, values);
  }

  write(store: Store): Promise<void> {
    return this.queue(this.#plainWrites, () =>
      this.#transact(async (runner, commit) => {
        await Transaction.run(new DirectSender(runner), store);
        await commit();
      }),
    );
  }

  async copyTo(file: string): Promise<void> {
    await copyToSqlite(this.address.url, file, this.entities);
  }

  /** For a network that has gone silent, where each connection would otherwise wait out a statement's time. */
  dropConnections(): void {
    this.pools.writer.dropConnections();
    this.pools.reader.dropConnections();
  }

  /** A caller hears 503 whatever the fault. A write that met one may have been stored, or not. */
  explain({ kind, cause }: Fault): RefusalError {
    if (kind === 'refused') {
      this.log.pino.error({ cause }, 'the database refused a statement');
      return refusal('storage_unavailable', `The database refused a statement (${cause}).`);
    }
    // The cause may name its address or user, and callers are refused before their keys can be checked.
    const detail = `The database is ${kind === 'contention' ? 'busy' : 'not available'}, and the server's log has the cause. Try again, with the same Idempotency-Key if it was a write.`;
    const error = new ShortageError({ code: 'storage_unavailable', detail });
    if (kind === 'unreachable') this.shortage.note(error.refusal, cause);
    else this.log.pino.warn({ cause }, 'the database gave up on a statement');
    return error;
  }

  protected get reader(): EntityManager {
    return (this.#snapshot ?? this.pools.reader).manager;
  }

  protected runTurn<Value>(turn: Turn<Value>): Promise<Value> {
    return this.#transact(async (runner, commitTransaction) => {
      const [{ revision, term }] = (await runner.query(LOCK_CONTROL_ROW)) as [
        { revision: number; term: number },
      ];
      await this.journal.catchUpTo(revision);
      this.leadership.learnTerm(term);
      const commit: Commit = async (store, news = {}) => {
        await Transaction.run(new DirectSender(runner), store);
        const apply = news.notices?.length
          ? await this.journal.append(runner, revision + 1, news)
          : news.apply;
        await commitTransaction();
        apply?.();
      };
      return turn(commit);
    });
  }

  protected async disconnect(): Promise<void> {
    await this.#plainWrites.over;
    await Promise.all([this.pools.writer.destroy(), this.pools.reader.destroy()]);
  }

  /** What `work` does not commit is rolled back. */
  async #transact<Value>(
    work: (runner: QueryRunner, commit: () => Promise<void>) => Promise<Value>,
  ): Promise<Value> {
    // Or each write in the queue would wait out its own timeout.
    if (this.shortage.refusal) throw new ShortageError(this.shortage.refusal);
    const runner = this.pools.writer.createQueryRunner();
    try {
      await runner.query('BEGIN');
      return await work(runner, async () => {
        await runner.query('COMMIT');
        await runner.release();
      });
    } finally {
      await end(runner);
    }
  }
}

async function end(runner: QueryRunner): Promise<void> {
  if (!runner.isReleased) await runner.query('ROLLBACK').catch(() => undefined);
  await runner.release();
}
