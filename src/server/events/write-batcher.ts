import { keyOf, type Idempotency, type Receipt, type Receipts } from '../platform/database/receipts.js';
import { refusal } from '../platform/errors.js';
import { flagOf } from '../platform/limits.js';
import { together, type ControlEdit, type ControlLog } from './control-log.js';

// Any other write waits for at most one batch, so a batch is kept short.
const BATCH_SIZE = 200;

/** The writes of one commit, as they are checked one after another with nothing in between. */
export interface Batch<Write> {
  /** Checks a write as if those before it were stored, and gives its answer. It refuses by throwing. */
  add(write: Write): unknown;
  close(): ControlEdit;
}

interface Queued<Write> {
  readonly write: Write;
  readonly idempotency: Idempotency | undefined;
  resolve(answer: unknown): void;
  reject(error: unknown): void;
}

/** Lets writes of one kind share commits. Only one batch at a time stands in the database's queue. */
export class WriteBatcher<Write> {
  readonly #queue: Queued<Write>[] = [];
  #isDraining = false;

  constructor(
    private readonly controlLog: ControlLog,
    private readonly receipts: Receipts,
    private readonly openBatch: () => Batch<Write>,
    private readonly beforeBatch?: () => Promise<void> | undefined,
  ) {}

  /** For a request's write. The server's own are never refused. */
  requireRoom(limit: number): void {
    const waiting = this.#queue.length;
    if (waiting < limit) return;
    throw refusal(
      'rate_limited',
      `${waiting} writes are already waiting (${flagOf('maxQueuedWrites')}). Try again shortly.`,
    );
  }

  /** Resolves once the write is on disk, with its answer or that of its receipt. */
  write(write: Write, idempotency?: Idempotency): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.#queue.push({ write, idempotency, resolve, reject });
      if (!this.#isDraining) void this.#drain();
    });
  }

  async #drain(): Promise<void> {
    this.#isDraining = true;
    while (this.#queue.length > 0) {
      if (this.beforeBatch) {
        await new Promise(setImmediate);
        await this.beforeBatch();
      }
      let batch: Queued<Write>[] | undefined;
      // A refusal waits for the commit too, since it may rest on a write before it.
      const endings: (() => void)[] = [];
      try {
        await this.controlLog.writeOwn(async () => {
          // Writes that give way to others must not make them wait for a lull.
          if (!this.beforeBatch) await this.controlLog.lull(() => Math.min(this.#queue.length, BATCH_SIZE));
          return this.#check((batch = this.#takeBatch()), endings);
        });
        for (const end of endings) end();
      } catch (error) {
        for (const queued of batch ?? this.#takeBatch()) queued.reject(error);
      }
    }
    this.#isDraining = false;
  }

  /** A repeat of an idempotency key is left for the next batch, which finds the receipt. */
  #takeBatch(): Queued<Write>[] {
    const keys = new Set<string>();
    let count = 0;
    for (const { idempotency } of this.#queue) {
      if (count >= BATCH_SIZE || (idempotency && keys.has(keyOf(idempotency)))) break;
      if (idempotency) keys.add(keyOf(idempotency));
      count += 1;
    }
    return this.#queue.splice(0, count);
  }

  async #check(queue: readonly Queued<Write>[], endings: (() => void)[]): Promise<ControlEdit> {
    const findReceipt = await this.receipts.lookUp(queue.flatMap(({ idempotency }) => idempotency ?? []));
    const receipts: Receipt[] = [];
    const batch = this.openBatch();
    for (const queued of queue) {
      const { write, idempotency } = queued;
      try {
        const earlier = idempotency && findReceipt(idempotency);
        const answer = earlier ? earlier.answer : batch.add(write);
        if (idempotency && !earlier) receipts.push({ idempotency, answer });
        endings.push(() => queued.resolve(answer));
      } catch (error) {
        endings.push(() => queued.reject(error));
      }
    }
    return together(
      batch.close(),
      receipts.length > 0 ? { store: (transaction) => this.receipts.keepAll(transaction, receipts) } : {},
    );
  }
}
