import type { ControlEvent } from '../../protocol/control-events.js';
import type { Commit, Database, Store } from '../platform/database/database.js';
import type { Idempotency, Receipts } from '../platform/database/receipts.js';
import type { Lifetime } from '../platform/lifetime.js';
import { controlEventEntity, pruneControlEvents, toKeptEvent, type EventRow } from './control-store.js';
import type { EventHistory } from './event-history.js';
import type { Exact } from './event-streams.js';

const PRUNE_EVERY_EVENTS = 1000;
const RETRY_MS = 1000;

/** An edit of the control plane that has passed its checks. */
export interface ControlWrite<Answer> {
  /** Plain data: a repeat under the same idempotency key gets it back. */
  readonly answer: Answer;
  readonly events?: readonly ControlEvent[];
  readonly store?: Store;
  /** Brings memory up to date, once the edit is on disk and before any other is checked. */
  readonly apply?: () => void;
}

type UnnumberedRow = Omit<EventRow, 'seq'>;

/** The control stream's writer. An event is stored with what it reports, and published only after the commit. */
export class ControlLog {
  readonly #unstored: UnnumberedRow[] = [];
  #isFlushDue = false;
  #prunedThrough = 0;

  constructor(
    readonly history: EventHistory,
    private readonly database: Database,
    private readonly receipts: Receipts,
    private readonly lifetime: Lifetime,
  ) {}

  /** Reports something that has happened in memory. Such events share the next commit. */
  emit(event: ControlEvent): void {
    this.#unstored.push(toRow(event));
    if (this.#isFlushDue) return;
    this.#isFlushDue = true;
    setImmediate(() => this.#flushInBackground());
  }

  /** Runs `check` with no other write in progress, and stores the edit that it returns. It refuses by throwing. */
  write<Answer>(
    idempotency: Idempotency | undefined,
    check: () => ControlWrite<Answer>,
  ): Promise<{ answer: Answer; isRepeat: boolean }> {
    return this.database.takeTurn(async (commit) => {
      const receipt = await this.receipts.find<Answer>(idempotency);
      if (receipt) return { answer: receipt.answer, isRepeat: true };
      const { answer, events = [], store, apply } = check();
      const storeAll: Store = async (transaction) => {
        await store?.(transaction);
        await this.receipts.keep(transaction, idempotency, answer);
      };
      if (store || idempotency || events.length > 0)
        await this.#commit(commit, events.map(toRow), storeAll, apply);
      else apply?.();
      return { answer, isRepeat: false };
    });
  }

  /** Reads memory at a moment that has a position in the stream: all that led to it is stored, and nothing later. */
  async exactly<Value>(read: () => Value): Promise<Exact<Value>> {
    if (this.#unstored.length === 0) return { value: read(), position: this.history.head };
    return this.database.takeOwnTurn(async (commit) => {
      const value = read();
      if (this.#unstored.length > 0) await this.#commit(commit, []);
      return { value, position: this.history.head };
    });
  }

  /** Resolves once every event emitted so far can be read. */
  async flush(): Promise<void> {
    await this.exactly(() => undefined);
  }

  #flushInBackground(): void {
    this.flush().then(
      () => {
        if (this.#unstored.length > 0) this.#flushInBackground();
        else this.#isFlushDue = false;
      },
      // The events wait in memory. They cannot pile up, since the writes that cause them are refused too.
      () => this.lifetime.isStopping || setTimeout(() => this.#flushInBackground(), RETRY_MS),
    );
  }

  async #commit(
    commit: Commit,
    own: readonly UnnumberedRow[],
    store?: Store,
    apply?: () => void,
  ): Promise<void> {
    const { head, tail } = this.history;
    const carried = this.#unstored.length;
    const rows = [...this.#unstored, ...own].map((row, index) => ({ ...row, seq: head + index + 1 }));
    // The newest row always stays, because it holds the stream's position.
    const pruneThrough = Math.min(tail, head - 1);
    const prunes = pruneThrough - this.#prunedThrough >= PRUNE_EVERY_EVENTS;
    await commit(async (transaction) => {
      await store?.(transaction);
      await transaction.insert(controlEventEntity, rows);
      if (prunes) await pruneControlEvents(transaction, pruneThrough);
    });
    if (prunes) this.#prunedThrough = pruneThrough;
    this.#unstored.splice(0, carried);
    this.history.append(rows.map(toKeptEvent));
    apply?.();
  }
}

function toRow({ type, data }: ControlEvent): UnnumberedRow {
  return { type, at: new Date().toISOString(), data: JSON.stringify(data) };
}
