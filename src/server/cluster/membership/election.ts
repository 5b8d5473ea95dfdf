import { Injectable } from '@nestjs/common';
import { ControlLog, together } from '../../events/control-log.js';
import type { Session } from '../../platform/database/session.js';
import { Leadership } from '../../platform/leadership.js';
import { Log } from '../../platform/log.js';
import { Facts } from './facts.js';
import { LEADER_KEY, UNLOCK } from './lease-statements.js';
import { Lease } from './lease.js';

/** Takes the lead when its lock is free. The lock picks the leader, and the stored term fences out the last one. */
@Injectable()
export class Election {
  /** The session that holds the lock. */
  #holder: Session | undefined;
  #deferrals = 0;

  constructor(
    log: Log,
    private readonly leadership: Leadership,
    private readonly controlLog: ControlLog,
    private readonly lease: Lease,
    private readonly facts: Facts,
  ) {
    lease.disconnected.listen(() => leadership.resign());
    lease.turned.listen(() => lease.isValid || leadership.resign());
    facts.watch('leader', (leader) => leader && leadership.learnTerm(leader.term));
    leadership.gained.listen(() => log.pino.info({ term: leadership.storedTerm }, 'this process leads'));
    leadership.lost.listen(() => {
      log.pino.info('this process no longer leads');
      this.#unlock();
    });
  }

  /** It lets a free lock go `deferrals` times in a row, for a process in better health to take. */
  async stand(deferrals: number): Promise<void> {
    if (this.leadership.holdsTerm) return;
    const holder = (this.#holder = await this.lease.tryLeaderLock());
    this.#deferrals = holder ? this.#deferrals + 1 : 0;
    if (!holder) return;
    try {
      const term = this.#deferrals > deferrals ? await this.#raiseTerm(holder) : undefined;
      if (term === this.leadership.storedTerm && !holder.hasEnded) await this.leadership.assume(term);
    } finally {
      if (!this.leadership.isLeading) {
        this.leadership.resign();
        this.#unlock();
      }
    }
  }

  async #raiseTerm(holder: Session): Promise<number | undefined> {
    let term: number | undefined;
    await this.controlLog.writeOwn(() => {
      if (holder.hasEnded) return {};
      term = this.leadership.storedTerm + 1;
      return together(this.facts.set('leader', { process: this.lease.id, term }), {
        store: (transaction) => transaction.execute('UPDATE control SET term = $1', [term]),
      });
    });
    return term;
  }

  /** If this fails the session ends, which frees the lock too. */
  #unlock(): void {
    if (this.#holder?.hasEnded === false) this.#holder.query(UNLOCK, [LEADER_KEY]).catch(() => undefined);
    this.#holder = undefined;
  }
}
