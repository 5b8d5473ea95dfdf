import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { FeatureStanding } from '../../../engine/actions/reconciler.js';
import type { Holds } from '../../../engine/kernel/header.js';
import { together, type ControlEdit } from '../../events/control-log.js';
import { documentEntity, DocumentTable } from '../../platform/database/document-table.js';
import { SharedDatabase } from '../../platform/database/shared-database.js';
import { dropFence, raiseFences } from '../../worlds/fences.js';
import type { NewWorld } from '../../worlds/world-registry.js';
import { featuresIn, WorldStore } from '../../worlds/world-store.js';
import { Roster } from '../membership/roster.js';
import { Tally } from '../tally.js';

export const placementEntity = documentEntity('world_placements');

export interface Placement extends NewWorld {
  /** A process, whose lease is the world's. It may have gone. */
  readonly owner: string;
  readonly fence: number;
  /** The idempotency key that made it, with its credential. */
  readonly madeBy?: string | undefined;
  readonly holds: Holds;
  readonly standing?: FeatureStanding | undefined;
}

type Unfenced = Omit<Placement, 'fence'>;

/** Which process has each world. */
@Injectable()
export class Placements extends DocumentTable<Placement> implements OnModuleInit {
  readonly #counts = new Tally();
  readonly #byMaker = new Map<string, string>();

  constructor(
    private readonly database: SharedDatabase,
    private readonly store: WorldStore,
    private readonly roster: Roster,
  ) {
    super(placementEntity);
    this.changed.listen((changes) => {
      for (const { before, after } of changes) {
        if (before) this.#index(before, -1);
        if (after) this.#index(after, 1);
      }
    });
  }

  get hasOrphans(): boolean {
    return this.#counts.keys().some((owner) => !this.roster.mayOwn(owner));
  }

  async onModuleInit(): Promise<void> {
    await this.load(this.database);
    for (const placement of this.all()) this.#index(placement, 1);
  }

  has(id: string): boolean {
    return this.get(id) !== undefined;
  }

  countOf(process: string): number {
    return this.#counts.of(process);
  }

  madeBy(key: string): Placement | undefined {
    return this.get(this.#byMaker.get(key) ?? '');
  }

  /** Inside a turn. It is the revision of the commit, so no world ever has the same fence twice. */
  get nextFence(): number {
    return this.database.journal.revision + 1;
  }

  place(placements: readonly Unfenced[]): ControlEdit {
    if (placements.length === 0) return {};
    const [fence, ids] = [this.nextFence, placements.map(({ id }) => id)];
    return together(this.edit(placements.map((placement) => [placement.id, { ...placement, fence }])), {
      store: (transaction) => raiseFences(transaction, ids, fence),
    });
  }

  release(id: string): ControlEdit {
    return together(this.edit([[id, undefined]]), { store: (transaction) => dropFence(transaction, id) });
  }

  /** Gives each world of these processes, and each that has no owner, to whoever then has the fewest. */
  reassign(leavers: readonly string[]): ControlEdit {
    const loads = new Map(
      this.roster
        .takers()
        .filter((id) => !leavers.includes(id))
        .map((id) => [id, this.countOf(id)]),
    );
    const orphans = this.all().filter(({ owner }) => leavers.includes(owner) || !this.roster.mayOwn(owner));
    return this.place(
      orphans.flatMap((orphan) => {
        const owner = leastLoaded(loads);
        if (owner === undefined) return [];
        loads.set(owner, (loads.get(owner) ?? 0) + 1);
        return { ...orphan, owner, standing: undefined };
      }),
    );
  }

  /** The stored worlds of a database that was copied from a file. */
  async addUnplaced(): Promise<ControlEdit> {
    const unplaced = (await this.store.list()).filter(({ id }) => !this.has(id));
    return this.place(
      unplaced.map(({ id, header, tokenSecret }) => ({
        id,
        tokenSecret,
        durable: true,
        owner: '',
        holds: featuresIn(header).holds,
      })),
    );
  }

  #index({ id, owner, madeBy }: Placement, step: 1 | -1): void {
    this.#counts.add(owner, step);
    if (madeBy !== undefined && step > 0) this.#byMaker.set(madeBy, id);
    else if (madeBy !== undefined && this.#byMaker.get(madeBy) === id) this.#byMaker.delete(madeBy);
  }
}

/** The first of those with the fewest. */
export function leastLoaded(loads: ReadonlyMap<string, number>): string | undefined {
  const fewest = Math.min(...loads.values());
  return [...loads].find(([, load]) => load === fewest)?.[0];
}
