import type { Refusal } from '../../engine/kernel/result.js';
import type { ControlEvent } from '../../protocol/control-events.js';
import type { Commit, Database, Store } from '../platform/database/database.js';
import type { News, Notice, Topic } from '../platform/database/notices.js';
import type { Idempotency, Receipts } from '../platform/database/receipts.js';
import { ShortageError } from '../platform/database/shortage.js';
import type { Lifetime } from '../platform/lifetime.js';
import { timestamp } from '../platform/timestamp.js';
import { controlEventEntity, pruneControlEvents, StoredEvent, type EventRow } from './control-store.js';
import type { EventHistory } from './event-history.js';
import type { Exact } from './event-streams.js';
import { lullIn } from './lull.js';

const PRUNE_EVERY_EVENTS = 1000;
const RETRY_MS = 1000;
const MOST_EVENTS_AWAITING_ROOM = 10_000;

/** An edit of the control plane that has passed its checks. */
export interface ControlEdit extends News {
  readonly events?: readonly ControlEvent[];
  readonly store?: Store;
}

export interface ControlWrite<Answer> extends ControlEdit {
  /** Plain data: a repeat under the same idempotency key gets it back. */
  readonly answer: Answer;
}

/** Several edits as one transaction. */
export function together(...edits: readonly ControlEdit[]): ControlEdit {
  const [events, stores, notices]: [ControlEvent[], Store[], Notice[]] = [[], [], []];
  // Loops, since `flatMap` is several times as slow and every write comes through here.
  for (const edit of edits) {
    for (const event of edit.events ?? []) events.push(event);
    for (const notice of edit.notices ?? []) notices.push(notice);
    if (edit.store) stores.push(edit.store);
  }
  const store: Store = async (transaction) => {
    for (const each of stores) await each(transaction);
  };
  const apply = (): void => edits.forEach((edit) => edit.apply?.());
  return stores.length > 0 ? { events, store, notices, apply } : { events, notices, apply };
}

/** Says what it has to store, if anything, when a commit begins. */
export type Rider = () => Omit<ControlEdit, 'events'> | undefined;

type NumberedRow = EventRow & { readonly feature: unknown };
type UnnumberedRow = Omit<NumberedRow, 'seq'>;

/** The control stream's writer. An event is stored with what it reports, and published only after the commit. */
export class ControlLog {
  readonly #published: Topic<readonly NumberedRow[]>;
  #unstored: UnnumberedRow[] = [];
  readonly #riders = new Set<Rider>();
  #areRidersAboard = false;
  #isFlushDue = false;
  #prunedThrough = 0;
  /** How many events and riders it has been handed, and how many of those are stored. */
  #handedIn = 0;
  #storedThrough = 0;

  constructor(
    readonly history: EventHistory,
    private readonly database: Database,
    private readonly receipts: Receipts,
    private readonly lifetime: Lifetime,
  ) {
    this.#published = database.notices.topic('events', (rows) =>
      history.append(rows.map((row) => new StoredEvent(row, row.feature))),
    );
    // The next leader goes on from what is stored, and takes those steps again.
    database.leadership.lost.listen(() => (this.#unstored = []));
  }

  /** While the disk is full, events wait in memory. What causes them with no write of its own must heed this. */
  get backlogRefusal(): Refusal | undefined {
    return this.#unstored.length < MOST_EVENTS_AWAITING_ROOM ? undefined : this.database.shortage.refusal;
  }

  /** Reports something that has happened in the leader's memory. Such events share the next commit. */
  emit(event: ControlEvent): void {
    if (!this.database.leadership.isLeading) return;
    this.#unstored.push(toRow(event));
    this.#flushSoon();
  }

  /** Has what follows from such events stored by the same commit, which saves it one of its own. */
  carry(rider: Rider): void {
    this.#riders.add(rider);
    this.#flushSoon();
  }

  /** Runs `check` with no other write in progress, and stores the edit that it returns. It refuses by throwing. */
  write<Answer>(
    idempotency: Idempotency | undefined,
    check: () => ControlWrite<Answer>,
  ): Promise<{ answer: Answer; isRepeat: boolean }> {
    return this.database.takeTurn(async (commit) => {
      const receipt = await this.receipts.find<Answer>(idempotency);
      if (receipt) return { answer: receipt.answer, isRepeat: true };
      const { answer, ...edit } = check();
      const receipting: Store = (transaction) => this.receipts.keep(transaction, idempotency, answer);
      await this.#store(commit, idempotency ? together(edit, { store: receipting }) : edit);
      return { answer, isRepeat: false };
    });
  }

  /** As `write`, for the server's own edits, which a full queue must not refuse. */
  writeOwn(check: () => ControlEdit | Promise<ControlEdit>): Promise<void> {
    return this.database.takeOwnTurn(async (commit) => this.#store(commit, await check()));
  }

  /** As `writeOwn`, for what only the leader may write. Any other process writes nothing. */
  writeAsLeader(check: () => ControlEdit | Promise<ControlEdit>): Promise<void> {
    return this.writeOwn(() => (this.database.leadership.holdsTerm ? check() : {}));
  }

  /** Reads memory at a moment that has a position in the stream: all that led to it, and nothing later. */
  async exactly<Value>(read: () => Value): Promise<Exact<Value>> {
    if (this.#isAllStored) return { value: read(), position: this.history.head };
    return this.database.takeOwnTurn(async (commit) => {
      const value = read();
      const position = this.history.head + this.#unstored.length;
      await this.#commitOrExpect(commit, position);
      return { value, position };
    });
  }

  /** Resolves once every event emitted so far can be read, or has to wait for room on the disk. */
  async flush(): Promise<void> {
    if (this.#isAllStored) return;
    await this.#storeSoFar((commit) =>
      this.#commitOrExpect(commit, this.history.head + this.#unstored.length),
    );
  }

  /** Lets events that are still arriving, and whatever else `count` counts, catch the next commit. */
  lull(count = (): number => 0): Promise<void> {
    return lullIn(() => this.#handedIn + count());
  }

  /** Stores all that has been handed in so far, unless a commit that is ahead in the queue does. */
  #storeSoFar(store: (commit: Commit) => Promise<void>): Promise<void> {
    const needed = this.#handedIn;
    return this.database.takeOwnTurn(async (commit) => {
      if (this.#storedThrough >= needed) return;
      await this.lull();
      await store(commit);
    });
  }

  #commitOrExpect(commit: Commit, position: number): Promise<void> {
    return this.#commit(commit, {}).catch((error: unknown) => {
      if (!(error instanceof ShortageError) || this.database.isShared) throw error;
      // With one writer, the waiting events are first in line, so their numbers are already certain.
      this.history.expect(position);
    });
  }

  get #isAllStored(): boolean {
    return this.#unstored.length === 0 && this.#riders.size === 0 && !this.#areRidersAboard;
  }

  #flushSoon(): void {
    this.#handedIn += 1;
    if (this.#isFlushDue) return;
    this.#isFlushDue = true;
    setImmediate(() => this.#flushInBackground());
  }

  #flushInBackground(): void {
    const storing = this.#isAllStored
      ? Promise.resolve()
      : this.#storeSoFar((commit) => this.#commit(commit, {}));
    storing.then(
      () => {
        if (this.#isAllStored) this.#isFlushDue = false;
        else this.#flushInBackground();
      },
      () => this.lifetime.isStopping || setTimeout(() => this.#flushInBackground(), RETRY_MS),
    );
  }

  async #store(commit: Commit, edit: ControlEdit): Promise<void> {
    if (this.#needsCommit(edit)) await this.#commit(commit, edit);
    else edit.apply?.();
  }

  #needsCommit({ store, events, notices }: ControlEdit): boolean {
    return Boolean(store || events?.length || (this.database.isShared && notices?.length));
  }

  async #commit(commit: Commit, edit: ControlEdit): Promise<void> {
    const [riders, handedIn] = [[...this.#riders], this.#handedIn];
    this.#riders.clear();
    const cargo = riders.flatMap((rider) => rider() ?? []);
    this.#areRidersAboard = cargo.length > 0;
    try {
      await this.#append(commit, together(...cargo, edit));
      this.#storedThrough = handedIn;
    } catch (error) {
      for (const rider of riders) this.carry(rider);
      throw error;
    } finally {
      this.#areRidersAboard = false;
    }
  }

  async #append(commit: Commit, edit: ControlEdit): Promise<void> {
    const { head, tail } = this.history;
    const [unstored, carried] = [this.#unstored, this.#unstored.length];
    if (carried === 0 && !this.#needsCommit(edit)) return;
    const rows = [...unstored, ...(edit.events ?? []).map(toRow)].map(
      ({ type, at, data, feature }, index) => ({
        seq: head + index + 1,
        type,
        at,
        data,
        feature,
      }),
    );
    // The newest row always stays, because it holds the stream's position.
    const pruneThrough = Math.min(tail, head - 1);
    const prunes = pruneThrough - this.#prunedThrough >= PRUNE_EVERY_EVENTS;
    const noteStored = (): void => {
      if (prunes) this.#prunedThrough = pruneThrough;
      unstored.splice(0, carried);
    };
    await commit(
      async (transaction) => {
        await edit.store?.(transaction);
        await transaction.insert(controlEventEntity, rows);
        if (prunes) await pruneControlEvents(transaction, pruneThrough);
      },
      together({ apply: noteStored }, rows.length > 0 ? this.#published(rows) : {}, edit),
    );
  }
}

function toRow({ type, data }: ControlEvent): UnnumberedRow {
  return {
    type,
    at: timestamp(),
    data: JSON.stringify(data),
    feature: 'feature' in data ? data.feature : null,
  };
}
