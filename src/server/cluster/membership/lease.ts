import { randomInt } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Emitter } from '../../../engine/kernel/emitter.js';
import type { ControlEdit } from '../../events/control-log.js';
import { Config } from '../../platform/config.js';
import { faultOf } from '../../platform/database/postgres-errors.js';
import { Session } from '../../platform/database/session.js';
import { SharedDatabase } from '../../platform/database/shared-database.js';
import { Log } from '../../platform/log.js';
import * as statements from './lease-statements.js';
import { beatMsOf, judge, type Verdict, type Vitals } from './vitals.js';

/** The rest is for timers that fire late, and clocks that drift. */
const SHARE_RELIED_ON = 0.8;
/** In the words of `pg`, for a statement and for connecting. */
const GOT_NO_ANSWER = /Query read timeout|timeout expired/;

/** This process's lease, which covers all its worlds, and the connection that renews it and holds its locks. */
@Injectable()
export class Lease {
  /** After each try to renew, whatever came of it. */
  readonly beaten = new Emitter();
  /** It has become valid, or is about to run out. */
  readonly turned = new Emitter();
  readonly disconnected = new Emitter();
  readonly id: string;
  readonly leaseMs: number;
  readonly #lockKey = randomInt(statements.LEADER_KEY + 1, 2 ** 31);
  #session: Session | undefined;
  #holdsOwnLock = false;
  #reconnectedAtMs = -Infinity;
  #couldWriteAtMs = performance.now();
  #verdicts = new Map<string, Verdict>();
  #nextBeat: NodeJS.Timeout | undefined;
  #lapse: NodeJS.Timeout | undefined;
  #isOver = false;

  constructor(
    config: Config,
    private readonly database: SharedDatabase,
    private readonly log: Log,
  ) {
    this.id = database.address.name;
    this.leaseMs = config.leaseSeconds * 1000;
  }

  get isValid(): boolean {
    return this.#lapse !== undefined;
  }

  get isConnected(): boolean {
    return this.#holdsOwnLock && this.#session?.hasEnded === false;
  }

  start(): void {
    void this.#beat();
  }

  end(): void {
    this.#isOver = true;
    clearTimeout(this.#nextBeat);
    clearTimeout(this.#lapse);
    this.#session?.end();
  }

  /** As of the last beat. */
  verdictOn(process: string): Verdict | undefined {
    return this.#verdicts.get(process);
  }

  /** As of now. */
  async judgeAll(): Promise<ReadonlyMap<string, Verdict>> {
    return this.#judge(await this.database.query<Vitals>(statements.READ_VITALS));
  }

  grant(): ControlEdit {
    const askedAtMs = performance.now();
    return {
      store: (transaction) => transaction.execute(statements.GRANT, [this.id, this.#lockKey, this.leaseMs]),
      apply: () => this.#extend(askedAtMs),
    };
  }

  revoke(processes: readonly string[]): ControlEdit {
    return { store: (transaction) => transaction.execute(statements.REVOKE, [processes]) };
  }

  /** Gives the session that now holds the leader's lock, if nobody else does. */
  async tryLeaderLock(): Promise<Session | undefined> {
    const session = this.#session;
    return session && (await tryLock(session, statements.LEADER_KEY)) ? session : undefined;
  }

  async #beat(): Promise<void> {
    const wasConnected = this.isConnected;
    try {
      await this.#renew(this.#session?.hasEnded === false ? this.#session : await this.#connect());
    } catch (error) {
      const { cause } = faultOf(error);
      if (wasConnected && !this.#isOver) this.log.pino.warn({ cause }, 'the lease cannot be renewed');
      if (GOT_NO_ANSWER.test(cause)) this.database.dropConnections();
    }
    if (this.#isOver) return;
    this.#nextBeat = setTimeout(() => void this.#beat(), beatMsOf(this.leaseMs));
    this.beaten.emit();
  }

  async #connect(): Promise<Session> {
    const isFirst = !this.#session;
    const session = (this.#session = new Session(this.database.address, this.leaseMs));
    this.#holdsOwnLock = false;
    session.ended.listen(() => this.disconnected.emit());
    await session.open();
    await session.query(statements.CONFIGURE, [String(this.leaseMs)]);
    if (!isFirst) this.#reconnectedAtMs = this.#couldWriteAtMs = performance.now();
    return session;
  }

  async #renew(session: Session): Promise<void> {
    // A connection that broke unseen keeps the lock until it has been idle for a lease.
    this.#holdsOwnLock ||= await tryLock(session, this.#lockKey);
    const askedAtMs = performance.now();
    if (!this.database.shortage.refusal) this.#couldWriteAtMs = askedAtMs;
    // A process that alone cannot write must make way for those that can.
    const isOfUse = askedAtMs - this.#couldWriteAtMs < this.leaseMs;
    if (isOfUse && (await session.query(statements.RENEW, [this.id, this.leaseMs])).length > 0)
      this.#extend(askedAtMs);
    const dead = [...this.#judge(await session.query<Vitals>(statements.READ_VITALS))]
      .filter(([process, verdict]) => verdict === 'dead' && process !== this.id)
      .map(([process]) => process);
    if (dead.length > 0) await session.query(statements.END_TRANSACTIONS, [dead]);
  }

  #judge(vitals: readonly Vitals[]): ReadonlyMap<string, Verdict> {
    const reconnectedMs = performance.now() - this.#reconnectedAtMs;
    return (this.#verdicts = new Map(vitals.map((each) => [each.process, judge(each, reconnectedMs)])));
  }

  /** Counted from when it was asked for, which is no later than when the database began to count. */
  #extend(askedAtMs: number): void {
    const [wasValid, leftMs] = [this.isValid, askedAtMs + this.leaseMs * SHARE_RELIED_ON - performance.now()];
    if (leftMs <= 0 || this.#isOver) return;
    clearTimeout(this.#lapse);
    this.#lapse = setTimeout(() => {
      this.#lapse = undefined;
      this.log.pino.warn('the lease is running out, so this process gives up its worlds and the lead');
      this.turned.emit();
    }, leftMs);
    if (!wasValid) this.turned.emit();
  }
}

async function tryLock(session: Session, key: number): Promise<boolean> {
  const [row] = await session.query<{ isTaken: boolean }>(statements.TRY_LOCK, [key]);
  return row?.isTaken ?? false;
}
