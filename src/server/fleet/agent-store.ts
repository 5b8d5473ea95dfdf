import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Agent, AgentUpdate } from '../../engine/fleet/agent.js';
import { Emitter } from '../../engine/kernel/emitter.js';
import { ControlLog, together, type ControlEdit } from '../events/control-log.js';
import { Config } from '../platform/config.js';
import { Database } from '../platform/database/database.js';
import { documentEntity, DocumentTable } from '../platform/database/document-table.js';
import { keyOf, Receipts, type Idempotency, type Receipt } from '../platform/database/receipts.js';
import { refusal } from '../platform/errors.js';
import { flagOf } from '../platform/limits.js';
import { describeUpdates } from './agent-events.js';

export const agentEntity = documentEntity('agents');

// A change waits for at most one batch, so a batch is kept short. A receipt costs a read of its own.
const BATCH_SIZE = 200;
const RECEIPT_WEIGHT = 10;

export interface StoredAgent extends Agent {
  /** The credential that registered it. */
  readonly owner: string;
  readonly ttlSeconds: number;
  /** As of the last report that changed something, or of its going stale. */
  readonly lastSeenMs: number;
}

/** Gives the same object to change nothing, and nothing to delete. It refuses by throwing. */
export type AgentEdit = (agent: StoredAgent | undefined) => StoredAgent | undefined;

/** Adds to the transaction that stores these updates. */
export type Witness = (updates: readonly AgentUpdate[]) => ControlEdit;

interface Queued {
  readonly id: string;
  readonly edit: AgentEdit;
  readonly idempotency: Idempotency | undefined;
  resolve(): void;
  reject(error: unknown): void;
}

/** Stores agents in batches, of which only one at a time stands in the database's queue. */
@Injectable()
export class AgentStore implements OnModuleInit {
  readonly updated = new Emitter<readonly AgentUpdate<StoredAgent>[]>();
  readonly #table = new DocumentTable<StoredAgent>(agentEntity);
  readonly #witnesses: Witness[] = [];
  readonly #queue: Queued[] = [];
  /** How many edits of each agent are not yet stored. */
  readonly #unstored = new Map<string, number>();
  #isDraining = false;

  constructor(
    private readonly config: Config,
    private readonly database: Database,
    private readonly receipts: Receipts,
    private readonly controlLog: ControlLog,
  ) {}

  onModuleInit(): Promise<void> {
    return this.#table.load(this.database);
  }

  get(id: string): StoredAgent | undefined {
    return this.#table.get(id);
  }

  all(): StoredAgent[] {
    return this.#table.all();
  }

  isBeingEdited(id: string): boolean {
    return this.#unstored.has(id);
  }

  addWitness(witness: Witness): void {
    this.#witnesses.push(witness);
  }

  /** As `editOwn`, for a request, which a full queue refuses. */
  async edit(id: string, edit: AgentEdit, idempotency: Idempotency | undefined): Promise<void> {
    if (this.#queue.length < this.config.limits.maxQueuedWrites) return this.editOwn(id, edit, idempotency);
    const detail = `${this.#queue.length} reports are already waiting (${flagOf('maxQueuedWrites')}). Try again shortly.`;
    throw refusal('rate_limited', detail);
  }

  /** Resolves once the edit is on disk. */
  async editOwn(id: string, edit: AgentEdit, idempotency?: Idempotency): Promise<void> {
    this.#unstored.set(id, (this.#unstored.get(id) ?? 0) + 1);
    try {
      await new Promise<void>((resolve, reject) => {
        this.#queue.push({ id, edit, idempotency, resolve, reject });
        if (!this.#isDraining) void this.#drain();
      });
    } finally {
      const left = (this.#unstored.get(id) ?? 1) - 1;
      if (left === 0) this.#unstored.delete(id);
      else this.#unstored.set(id, left);
    }
  }

  async #drain(): Promise<void> {
    this.#isDraining = true;
    while (this.#queue.length > 0) {
      await new Promise(setImmediate);
      const batch = this.#takeBatch();
      await this.controlLog
        .writeOwn(() => this.#check(batch))
        .then(
          () => batch.forEach((queued) => queued.resolve()),
          (error: unknown) => batch.forEach((queued) => queued.reject(error)),
        );
    }
    this.#isDraining = false;
  }

  /** A repeat of an idempotency key is left for the next batch, which finds the receipt. */
  #takeBatch(): Queued[] {
    const keys = new Set<string>();
    let count = 0;
    for (const { idempotency } of this.#queue) {
      if (count + keys.size * RECEIPT_WEIGHT >= BATCH_SIZE || (idempotency && keys.has(keyOf(idempotency))))
        break;
      if (idempotency) keys.add(keyOf(idempotency));
      count += 1;
    }
    return this.#queue.splice(0, count);
  }

  async #check(batch: readonly Queued[]): Promise<ControlEdit> {
    const edited = new Map<string, StoredAgent | undefined>();
    const updates: AgentUpdate<StoredAgent>[] = [];
    const receipts: Receipt[] = [];
    let count = this.#table.size;
    for (const queued of batch) {
      const { id, idempotency } = queued;
      try {
        if (idempotency && (await this.receipts.find(idempotency))) continue;
        const before = edited.has(id) ? edited.get(id) : this.get(id);
        const after = queued.edit(before);
        if (after && !before) this.#requireRoom(count);
        if (idempotency) receipts.push({ idempotency, answer: null });
        if (after === before) continue;
        count += Number(!before) - Number(!after);
        edited.set(id, after);
        updates.push({ id, before, after });
      } catch (error) {
        queued.reject(error);
      }
    }
    return together(
      this.#table.edit(edited),
      { events: describeUpdates(updates) },
      receipts.length > 0 ? { store: (transaction) => this.receipts.keepAll(transaction, receipts) } : {},
      ...this.#witnesses.map((witness) => witness(updates)),
      { apply: () => this.updated.emit(updates) },
    );
  }

  #requireRoom(count: number): void {
    const limit = this.config.limits.maxAgents;
    if (count >= limit)
      throw refusal(
        'too_large',
        `There are already ${limit} agents (${flagOf('maxAgents')}). Delete one first.`,
      );
  }
}
