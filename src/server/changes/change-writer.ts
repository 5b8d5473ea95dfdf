import { Injectable } from '@nestjs/common';
import type { DestinationState } from '../../engine/features/states.js';
import type { Change } from '../../protocol/changes.js';
import type { ControlEvent } from '../../protocol/control-events.js';
import type { ControlWrite } from '../events/control-log.js';
import { FeatureSteering } from '../features/feature-steering.js';
import { TargetStore } from '../features/target-store.js';
import { ChangeStore } from './change-store.js';

export interface TargetEdit {
  /** The feature that was asked for. The other targets are what the request cascaded to. */
  readonly asked: string;
  /** Whether its target stops following the descriptor even if it does not move. */
  readonly pins: boolean;
  readonly targets: ReadonlyMap<string, DestinationState>;
  readonly by: string;
  readonly reason: string | null;
}

/** The one way to move a target: the targets, their change and its events, as a single write. */
@Injectable()
export class ChangeWriter {
  constructor(
    private readonly targets: TargetStore,
    private readonly steering: FeatureSteering,
    private readonly changes: ChangeStore,
  ) {}

  prepare({ asked, pins, targets, by, reason }: TargetEdit): Omit<ControlWrite<never>, 'answer'> {
    const moves = Array.from(targets, ([feature, to]) => ({
      feature,
      from: this.targets.targetOf(feature),
      to,
    })).filter(({ from, to }) => from !== to);
    const id = moves.length > 0 ? this.changes.takeId() : 0;
    const rows = moves.map(({ feature, to }) => ({ feature, targetState: to, revision: id }));
    if (pins && !this.targets.isStored(asked) && !moves.some(({ feature }) => feature === asked)) {
      rows.push({ feature: asked, targetState: this.targets.targetOf(asked), revision: 0 });
    }
    const apply = (): void => {
      this.targets.remember(rows);
      this.steering.followTargets(targets.keys(), asked);
    };
    if (moves.length === 0)
      return rows.length === 0
        ? { apply }
        : { apply, store: (transaction) => this.targets.store(transaction, rows) };

    const side = (end: 'from' | 'to'): Change['after'] =>
      Object.fromEntries(moves.map((move) => [move.feature, { targetState: move[end], scope: null }]));
    const change: Change = {
      id: String(id),
      at: new Date().toISOString(),
      by,
      reason,
      before: side('from'),
      after: side('to'),
    };
    return {
      events: [
        ...moves.map((move): ControlEvent => ({
          type: 'feature.target-changed',
          data: { ...move, by, reason },
        })),
        { type: 'change.stored', data: change },
      ],
      store: async (transaction) => {
        await this.targets.store(transaction, rows);
        await this.changes.store(transaction, change);
      },
      apply,
    };
  }
}
