import { Injectable } from '@nestjs/common';
import { JOURNAL_CHANNEL } from '../../platform/database/journal.js';
import { Session } from '../../platform/database/session.js';
import { SharedDatabase } from '../../platform/database/shared-database.js';
import { Leadership } from '../../platform/leadership.js';
import { Log } from '../../platform/log.js';
import { Lease } from './lease.js';

/** A process that is away for longer may have to start afresh. */
const LEASES_KEPT = 6;

/** Reads the journal when PostgreSQL says that it has grown, and at each beat in case it did not say. The leader prunes it. */
@Injectable()
export class JournalFeed {
  #listener: Session | undefined;
  #mark = { revision: 0, atMs: performance.now() };

  constructor(
    private readonly database: SharedDatabase,
    private readonly log: Log,
    private readonly leadership: Leadership,
    private readonly lease: Lease,
  ) {
    lease.beaten.listen(() => {
      if (lease.isConnected && this.#listener?.hasEnded !== false) this.#listen().catch(() => undefined);
      this.#read();
      this.#prune();
    });
    // What broke one connection may have broken the other without a sound.
    lease.disconnected.listen(() => this.#listener?.end());
  }

  async #listen(): Promise<void> {
    const listener = (this.#listener = new Session(this.database.address, this.lease.leaseMs));
    listener.notified.listen((revision) => Number(revision) > this.database.journal.revision && this.#read());
    await listener.open();
    await listener.query(`LISTEN ${JOURNAL_CHANNEL}`);
    this.#read();
  }

  /** The database has logged whatever goes wrong. */
  #read(): void {
    this.database.journal.catchUp().catch(() => undefined);
  }

  /** By this process's own marks, so that no entry goes that was the newest one period ago. */
  #prune(): void {
    const { revision, atMs } = this.#mark;
    if (performance.now() - atMs < this.lease.leaseMs * LEASES_KEPT) return;
    this.#mark = { revision: this.database.journal.revision, atMs: performance.now() };
    if (!this.leadership.isLeading) return;
    const pruning = this.database.write((transaction) =>
      transaction.execute('DELETE FROM journal WHERE revision < $1', [revision]),
    );
    this.log.watch(pruning, 'pruning the journal');
  }
}
