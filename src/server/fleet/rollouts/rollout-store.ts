import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Target } from '../../../engine/features/target-request.js';
import { foldName } from '../../../engine/kernel/names.js';
import type { Rollout, ROLLOUT_EVENTS } from '../../../protocol/rollouts.js';
import { together, type ControlEdit } from '../../events/control-log.js';
import { Config } from '../../platform/config.js';
import { BoundedDocuments } from '../../platform/database/bounded-documents.js';
import { Database } from '../../platform/database/database.js';
import { documentEntity } from '../../platform/database/document-table.js';

export const rolloutEntity = documentEntity('rollouts');

export interface StoredRollout extends Readonly<Omit<Rollout, 'failures' | 'waitingFor'>> {
  /** The target that it found. Null until its first wave begins. */
  readonly before: Target | null;
  /** Every agent that has failed. */
  readonly failed: readonly string[];
  /** Of the present wave, as of the last checkpoint. */
  readonly soakedMs: number;
  readonly endedAtMs: number | null;
}

type Summary = Pick<Rollout, 'id' | 'feature' | 'status' | 'wave' | 'failures'>;

export function summaryOf({ id, feature, status, wave, failed }: StoredRollout): Summary {
  return { id, feature, status, wave, failures: failed.length };
}

@Injectable()
export class RolloutStore extends BoundedDocuments<StoredRollout> implements OnModuleInit {
  constructor(
    config: Config,
    private readonly database: Database,
  ) {
    super(rolloutEntity, 'rollout', 'maxRollouts', config.limits);
  }

  onModuleInit(): Promise<void> {
    return this.load(this.database);
  }

  inProgressOn(feature: string): StoredRollout | undefined {
    return this.unended().find((rollout) => foldName(rollout.feature) === foldName(feature));
  }

  save(
    rollout: StoredRollout,
    type?: Exclude<keyof typeof ROLLOUT_EVENTS, 'rollout.agent-failed'>,
  ): ControlEdit {
    return together(this.edit([[rollout.id, rollout]]), {
      events: type ? [{ type, data: summaryOf(rollout) }] : [],
    });
  }
}
