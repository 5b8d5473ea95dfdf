import { Injectable, type OnModuleInit } from '@nestjs/common';
import { EntitySchema } from 'typeorm';
import type { DestinationState } from '../../engine/features/states.js';
import { foldName } from '../../engine/kernel/names.js';
import { integerColumn, primary, textColumn } from '../platform/database/columns.js';
import { Database } from '../platform/database/database.js';
import type { Transaction } from '../platform/database/transaction.js';
import { FeatureCatalog } from './feature-catalog.js';

export interface StoredTarget {
  readonly feature: string;
  readonly targetState: DestinationState;
  /** The change that last moved it, or 0. */
  readonly revision: number;
}

export const targetEntity = new EntitySchema<StoredTarget>({
  name: 'feature_targets',
  columns: {
    feature: primary(textColumn('feature')),
    targetState: textColumn('target_state'),
    revision: integerColumn('revision'),
  },
});

/** What operators asked for. A row is keyed by folded name, and outlives its plugin. */
@Injectable()
export class TargetStore implements OnModuleInit {
  readonly #stored = new Map<string, StoredTarget>();

  constructor(
    private readonly database: Database,
    private readonly catalog: FeatureCatalog,
  ) {}

  async onModuleInit(): Promise<void> {
    this.remember(await this.database.read(targetEntity).find());
  }

  isStored(name: string): boolean {
    return this.#stored.has(foldName(name));
  }

  targetOf(name: string): DestinationState {
    const stored = this.#stored.get(foldName(name));
    if (stored) return stored.targetState;
    const { enabled, initialState, bundle } = this.catalog.require(name);
    if (bundle) return 'StatusKnown';
    return enabled ? initialState : 'Installed';
  }

  revisionOf(name: string): number {
    return this.#stored.get(foldName(name))?.revision ?? 0;
  }

  store(transaction: Transaction, targets: readonly StoredTarget[]): Promise<void> {
    return transaction.upsert(
      targetEntity,
      targets.map((target) => ({ ...target, feature: foldName(target.feature) })),
    );
  }

  /** For a target whose row has been deleted. */
  forget(name: string): void {
    this.#stored.delete(foldName(name));
  }

  /** For targets that have been committed. */
  remember(targets: readonly StoredTarget[]): void {
    for (const target of targets) this.#stored.set(foldName(target.feature), target);
  }
}
