import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Agent, AgentUpdate } from '../../engine/fleet/agent.js';
import { ControlLog, together, type ControlEdit } from '../events/control-log.js';
import { WriteBatcher, type Batch } from '../events/write-batcher.js';
import { Config } from '../platform/config.js';
import { Database } from '../platform/database/database.js';
import { documentEntity, DocumentTable } from '../platform/database/document-table.js';
import { Receipts, type Idempotency } from '../platform/database/receipts.js';
import { refusal } from '../platform/errors.js';
import { flagOf } from '../platform/limits.js';
import { RightOfWay } from '../platform/right-of-way.js';
import { describeUpdates } from './agent-events.js';

export const agentEntity = documentEntity('agents');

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

interface AgentWrite {
  readonly id: string;
  readonly edit: AgentEdit;
}

/** Stores agents, many to a commit. */
@Injectable()
export class AgentStore implements OnModuleInit {
  readonly #table = new DocumentTable<StoredAgent>(agentEntity);
  readonly updated = this.#table.changed;
  readonly #witnesses: Witness[] = [];
  readonly #batcher: WriteBatcher<AgentWrite>;
  /** How many edits of each agent are not yet stored. */
  readonly #unstored = new Map<string, number>();

  constructor(
    private readonly config: Config,
    private readonly database: Database,
    receipts: Receipts,
    controlLog: ControlLog,
    rightOfWay: RightOfWay,
  ) {
    this.#batcher = new WriteBatcher(
      controlLog,
      receipts,
      () => this.#openBatch(),
      () => rightOfWay.giveWay(),
    );
  }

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
    this.#batcher.requireRoom(this.config.limits.maxQueuedWrites);
    return this.editOwn(id, edit, idempotency);
  }

  /** Resolves once the edit is on disk. */
  async editOwn(id: string, edit: AgentEdit, idempotency?: Idempotency): Promise<void> {
    this.#unstored.set(id, (this.#unstored.get(id) ?? 0) + 1);
    try {
      await this.#batcher.write({ id, edit }, idempotency);
    } finally {
      const left = (this.#unstored.get(id) ?? 1) - 1;
      if (left === 0) this.#unstored.delete(id);
      else this.#unstored.set(id, left);
    }
  }

  #openBatch(): Batch<AgentWrite> {
    const edited = new Map<string, StoredAgent | undefined>();
    const updates: AgentUpdate<StoredAgent>[] = [];
    let count = this.#table.size;
    return {
      add: ({ id, edit }) => {
        const before = edited.has(id) ? edited.get(id) : this.get(id);
        const after = edit(before);
        if (after === before) return;
        if (!before) this.#requireRoom(count);
        count += Number(!before) - Number(!after);
        edited.set(id, after);
        updates.push({ id, before, after });
      },
      close: () =>
        together(
          this.#table.edit(edited),
          { events: describeUpdates(updates) },
          ...this.#witnesses.map((witness) => witness(updates)),
        ),
    };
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
