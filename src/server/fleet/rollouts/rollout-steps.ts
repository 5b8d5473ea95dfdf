import { Injectable } from '@nestjs/common';
import { Waves } from '../../../engine/fleet/waves.js';
import type { Failure } from '../../../engine/kernel/result.js';
import type { ControlEvent } from '../../../protocol/control-events.js';
import { MOST_FAILURES_SHOWN } from '../../../protocol/rollouts.js';
import { ChangeWriter } from '../../changes/change-writer.js';
import { together, type ControlEdit } from '../../events/control-log.js';
import { FeatureCatalog } from '../../features/feature-catalog.js';
import { TargetStore } from '../../features/target-store.js';
import { AgentStore } from '../agent-store.js';
import { RolloutStore, summaryOf, type StoredRollout } from './rollout-store.js';

export interface Step extends ControlEdit {
  readonly rollout: StoredRollout;
}

/** The writes that move a rollout. Each stores the rollout and its target together. */
@Injectable()
export class RolloutSteps {
  constructor(
    private readonly catalog: FeatureCatalog,
    private readonly targets: TargetStore,
    private readonly writer: ChangeWriter,
    private readonly agents: AgentStore,
    private readonly store: RolloutStore,
  ) {}

  wavesOf({ feature, waves, wave }: StoredRollout): Waves {
    const watched = this.catalog.graph.withDependencies([feature], (edge) => !edge.optional);
    return new Waves(
      feature,
      [...watched],
      waves.slice(0, wave + 1).map(({ scope }) => scope),
    );
  }

  /** A member that is in error already has failed. */
  beginWave(earlier: StoredRollout, wave: number): Step {
    const { id, feature } = earlier;
    const before = earlier.before ?? this.targets.get(feature);
    const begun: StoredRollout = { ...earlier, status: 'Running', wave, before, soakedMs: 0 };
    const waves = this.wavesOf(begun);
    const target = waves.targetOver(before);
    const change = this.writer.prepare({
      requests: [{ feature, bound: 'exactly', state: 'Active', scope: target.scope }],
      targets: new Map([[feature, target]]),
      by: `rollout:${id}`,
      reason: earlier.reason,
    });
    const failures = this.agents.all().map((agent) => ({ agent: agent.id, error: waves.errorOf(agent) }));
    const { rollout, events } = withFailures(begun, failures);
    return { ...together(this.store.save(rollout, 'rollout.wave-started'), change, { events }), rollout };
  }

  finish(rollout: StoredRollout): ControlEdit {
    return this.store.save({ ...rollout, status: 'Done', endedAtMs: Date.now() }, 'rollout.done');
  }

  fail(rollout: StoredRollout, error: Failure): ControlEdit {
    const { id, feature, before, onFailure } = rollout;
    const ended = { ...rollout, error, endedAtMs: Date.now() };
    if (onFailure === 'Halt' || !before)
      return this.store.save({ ...ended, status: 'Halted' }, 'rollout.halted');
    return together(
      this.store.save({ ...ended, status: 'Reverted' }, 'rollout.reverted'),
      this.writer.restore(new Map([[feature, before]]), `rollout:${id}`, error.message),
    );
  }
}

/** Each agent counts once, however often it fails. */
export function withFailures(
  earlier: StoredRollout,
  findings: readonly { agent: string; error: Failure | undefined }[],
): { rollout: StoredRollout; events: ControlEvent[] } {
  const failed = new Set(earlier.failed);
  const news: StoredRollout['failedAgents'] = [];
  for (const { agent, error } of findings) {
    if (!error || failed.has(agent)) continue;
    failed.add(agent);
    news.push({ agent, error });
  }
  if (news.length === 0) return { rollout: earlier, events: [] };
  const failedAgents = [...earlier.failedAgents, ...news].slice(0, MOST_FAILURES_SHOWN);
  const rollout = { ...earlier, failed: [...failed], failedAgents };
  const events = news.map((failure): ControlEvent => ({
    type: 'rollout.agent-failed',
    data: { ...summaryOf(rollout), ...failure },
  }));
  return { rollout, events };
}
