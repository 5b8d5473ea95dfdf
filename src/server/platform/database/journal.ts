import { randomBytes } from 'node:crypto';
import type { EntityManager, QueryRunner } from 'typeorm';
import { Emitter } from '../../../engine/kernel/emitter.js';
import { refusal, type RefusalError } from '../errors.js';
import type { News, Notice, Notices } from './notices.js';

export const JOURNAL_CHANNEL = 'gameplane_journal';

const ENTRIES_IN_A_READ = 200;

/** It starts with the last entry that is known here, to make sure that the rest follow from it. */
const READ = `SELECT revision::float8, id, CASE WHEN revision > $1 THEN notices END AS notices
  FROM journal WHERE revision >= $1 ORDER BY journal.revision LIMIT ${ENTRIES_IN_A_READ}`;

const APPEND = `WITH entry AS (INSERT INTO journal (revision, id, notices) VALUES ($1::bigint, $2, $3)),
  head AS (UPDATE control SET revision = $1::bigint)
  SELECT pg_notify('${JOURNAL_CHANNEL}', $1::bigint::text)`;

interface Mark {
  readonly revision: number;
  readonly id: string;
}

/** The notices of every control commit, in order. Following it keeps each process's memory the same. */
export class Journal {
  /** This process's memory can no longer be brought up to date, for this reason. */
  readonly broke = new Emitter<string>();
  #last: Mark = { revision: 0, id: '' };
  /** The last that this process sent. If the answer to its commit was lost, a later read says what became of it. */
  #own: { readonly id: string; readonly apply: News['apply'] } | undefined;
  #reading: Promise<unknown> = Promise.resolve();
  #nextRead: Promise<void> | undefined;
  #breakage: RefusalError | undefined;

  constructor(
    private readonly reader: EntityManager,
    private readonly notices: Notices,
  ) {}

  get revision(): number {
    return this.#last.revision;
  }

  /** Starts from the moment at which the rest of memory is read. */
  async startIn(snapshot: EntityManager): Promise<void> {
    const [last] = await snapshot.query<Mark[]>(
      'SELECT revision::float8, id FROM journal ORDER BY journal.revision DESC LIMIT 1',
    );
    this.#last = last ?? this.#last;
  }

  /** Resolves once all that was committed before the call is in memory. Callers share reads, and go on in order. */
  catchUp(): Promise<void> {
    if (!this.#nextRead) {
      this.#nextRead = this.#reading.then(() => {
        this.#nextRead = undefined;
        return this.#read();
      });
      this.#reading = this.#nextRead.catch(() => undefined);
    }
    return this.#nextRead;
  }

  /** Under the lock of the control row, which stands at `revision`. */
  async catchUpTo(revision: number): Promise<void> {
    if (this.#breakage || revision !== this.revision) await this.#read();
  }

  /** Under the same lock. Gives the function to call once the transaction has committed. */
  async append(runner: QueryRunner, revision: number, { notices, apply }: News): Promise<() => void> {
    const entry = { revision, id: randomBytes(9).toString('base64url') };
    this.#own = { id: entry.id, apply };
    await runner.query(APPEND, [revision, entry.id, JSON.stringify(notices)]);
    return () => this.#learn(entry, '[]');
  }

  async #read(): Promise<void> {
    for (;;) {
      if (this.#breakage) throw this.#breakage;
      const known = this.#last;
      const [first, ...rest] = await this.reader.query<(Mark & { notices: string })[]>(READ, [
        known.revision,
      ]);
      if (first?.id !== known.id)
        throw this.#break('it has missed more changes than the database keeps, or the database was restored');
      for (const entry of rest) this.#learn(entry, entry.notices);
      if (rest.length < ENTRIES_IN_A_READ - 1) return;
    }
  }

  #learn({ revision, id }: Mark, notices: string): void {
    if (revision <= this.revision) return;
    this.#last = { revision, id };
    try {
      if (id === this.#own?.id) this.#own.apply?.();
      else this.notices.deliver(JSON.parse(notices) as Notice[]);
    } catch (error) {
      throw this.#break(
        `a change could not be taken in (${error instanceof Error ? error.stack : String(error)})`,
      );
    }
  }

  #break(cause: string): RefusalError {
    if (!this.#breakage) {
      this.#breakage = refusal(
        'storage_unavailable',
        'This process is reading the database afresh. Try again shortly.',
      );
      this.broke.emit(cause);
    }
    return this.#breakage;
  }
}
