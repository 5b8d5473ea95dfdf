import { Injectable, type OnModuleInit } from '@nestjs/common';
import { EntitySchema } from 'typeorm';
import type { DestinationState } from '../../engine/features/states.js';
import type { Scope } from '../../engine/features/scope.js';
import type { Target } from '../../engine/features/target-request.js';
import { foldName } from '../../engine/kernel/names.js';
import { integerColumn, primary, textColumn } from '../platform/database/columns.js';
import { Database } from '../platform/database/database.js';
import type { Transaction } from '../platform/database/transaction.js';
import { FeatureCatalog } from './feature-catalog.js';

export interface StoredTarget extends Target {
  readonly feature: string;
  /** The change that last moved it, or 0. */
  readonly revision: number;
}

export const targetEntity = new EntitySchema<Omit<StoredTarget, 'scope'> & { scope: string }>({
  name: 'feature_targets',
  columns: {
    feature: primary(textColumn('feature')),
    targetState: textColumn('target_state'),
    scope: textColumn('scope'),
    revision: integerColumn('revision'),
  },
});

/** What operators asked for. A row is keyed by folded name, and outlives its plugin. */
@Injectable()
export class TargetStore implements OnModuleInit {
  readonly #stored = new Map<string, StoredTarget>();
  readonly #assumed = new Map<string, StoredTarget>();

  constructor(
    private readonly database: Database,
    private readonly catalog: FeatureCatalog,
  ) {}

  async onModuleInit(): Promise<void> {
    const rows = await this.database.read(targetEntity).find();
    this.remember(rows.map((row) => ({ ...row, scope: JSON.parse(row.scope) as Scope | null })));
  }

  isStored(name: string): boolean {
    return this.#find(name) !== undefined;
  }

  targetOf(name: string): DestinationState {
    const stored = this.#find(name);
    if (stored) return stored.targetState;
    const { enabled, initialState, bundle } = this.catalog.require(name);
    if (bundle) return 'StatusKnown';
    return enabled ? initialState : 'Installed';
  }

  get(name: string): Target {
    return { targetState: this.targetOf(name), scope: this.#find(name)?.scope ?? null };
  }

  revisionOf(name: string): number {
    return this.#find(name)?.revision ?? 0;
  }

  store(transaction: Transaction, targets: readonly StoredTarget[]): Promise<void> {
    return transaction.upsert(
      targetEntity,
      targets.map(({ feature, targetState, scope, revision }) => ({
        feature: foldName(feature),
        targetState,
        scope: JSON.stringify(scope),
        revision,
      })),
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

  /** Shows targets as stored, to the checks that share their commit. They must be dropped in the same turn. */
  assume(targets: readonly StoredTarget[]): void {
    for (const target of targets) this.#assumed.set(foldName(target.feature), target);
  }

  dropAssumptions(): void {
    this.#assumed.clear();
  }

  #find(name: string): StoredTarget | undefined {
    const key = foldName(name);
    return this.#assumed.get(key) ?? this.#stored.get(key);
  }
}
