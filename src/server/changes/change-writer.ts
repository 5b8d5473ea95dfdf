import { Injectable } from '@nestjs/common';
import { areSameTarget, type Target, type TargetRequest } from '../../engine/features/target-request.js';
import type { Change } from '../../protocol/changes.js';
import type { ControlEvent } from '../../protocol/control-events.js';
import type { ControlWrite } from '../events/control-log.js';
import { FeatureSteering } from '../features/feature-steering.js';
import { TargetStore, type StoredTarget } from '../features/target-store.js';
import { Database } from '../platform/database/database.js';
import type { Topic } from '../platform/database/notices.js';
import { timestamp } from '../platform/timestamp.js';
import { ChangeStore } from './change-store.js';

export interface TargetEdit {
  /** What was asked for. The other targets are what it cascaded to. */
  readonly requests: readonly TargetRequest[];
  readonly targets: ReadonlyMap<string, Target>;
  readonly by: string;
  readonly reason: string | null | undefined;
  readonly reverts?: string | undefined;
}

export interface TargetWrite<Answer> extends ControlWrite<Answer> {
  /** The targets that it stores. */
  readonly rows: readonly StoredTarget[];
}

interface Retargeting {
  /** 0 if no target moved. */
  readonly changeId: number;
  readonly rows: readonly StoredTarget[];
  readonly features: readonly string[];
  readonly asked: readonly string[];
}

/** The one way to move a target: the targets, their change and its events, as a single write. */
@Injectable()
export class ChangeWriter {
  readonly #retargeted: Topic<Retargeting>;

  constructor(
    private readonly targets: TargetStore,
    private readonly changes: ChangeStore,
    steering: FeatureSteering,
    database: Database,
  ) {
    this.#retargeted = database.notices.topic('targets', ({ changeId, rows, features, asked }) => {
      changes.noteId(changeId);
      targets.remember(rows);
      steering.followTargets(features, asked);
    });
  }

  /** Stores a change only if a target moves, and lists only those that do. */
  prepare(edit: TargetEdit): TargetWrite<Change | undefined> {
    const moved = this.#movedBy(edit);
    return moved.size > 0 ? this.record(edit, moved) : { ...this.#retarget(edit, 0), answer: undefined };
  }

  /** Stores a change that lists all of `listed`, moved or not. */
  record(edit: TargetEdit, listed = edit.targets): TargetWrite<Change> {
    const { by, reason = null, reverts } = edit;
    const id = this.changes.takeId();
    const change: Change = {
      id: String(id),
      at: timestamp(),
      by,
      reason,
      before: Object.fromEntries(Array.from(listed.keys(), (name) => [name, this.targets.get(name)])),
      after: Object.fromEntries(listed),
      ...(reverts !== undefined && { reverts }),
    };
    const moves = Array.from(this.#movedBy(edit), ([feature, { targetState: to, scope }]): ControlEvent => ({
      type: 'feature.target-changed',
      data: { feature, from: this.targets.targetOf(feature), to, ...(scope && { scope }), by, reason },
    }));
    const { rows, store, notices, apply } = this.#retarget(edit, id);
    return {
      answer: change,
      rows,
      events: [...moves, { type: 'change.stored', data: change }],
      store: async (transaction) => {
        await store?.(transaction);
        await this.changes.store(transaction, change);
      },
      notices,
      apply,
    };
  }

  /** Puts targets back for a schedule or a rollout. Nothing refuses that: holders and denials act on the machines. */
  restore(
    targets: ReadonlyMap<string, Target>,
    by: string,
    reason: string,
  ): ControlWrite<Change | undefined> {
    return this.prepare({ requests: [], targets, by, reason });
  }

  #movedBy({ targets }: TargetEdit): Map<string, Target> {
    return new Map([...targets].filter(([feature, to]) => !areSameTarget(this.targets.get(feature), to)));
  }

  #retarget(edit: TargetEdit, revision: number): Omit<TargetWrite<never>, 'answer'> {
    const moved = this.#movedBy(edit);
    const rows: StoredTarget[] = Array.from(moved, ([feature, to]) => ({ feature, ...to, revision }));
    // A target that was asked for stops following the descriptor, even if it did not move.
    for (const { feature, state } of edit.requests) {
      if (!moved.has(feature) && !this.targets.isStored(feature) && this.targets.targetOf(feature) === state)
        rows.push({ feature, ...this.targets.get(feature), revision: 0 });
    }
    const asked = edit.requests.map(({ feature }) => feature);
    return {
      rows,
      ...(rows.length > 0 && { store: (transaction) => this.targets.store(transaction, rows) }),
      ...this.#retargeted({ changeId: revision, rows, features: [...edit.targets.keys()], asked }),
    };
  }
}
