import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import type { Agent, AgentUpdate } from '../../../engine/fleet/agent.js';
import { anyOf } from '../../../engine/kernel/emitter.js';
import type { Failure } from '../../../engine/kernel/result.js';
import { ControlLog, together, type ControlEdit } from '../../events/control-log.js';
import { Ceilings } from '../../features/ceilings.js';
import { FeatureCatalog } from '../../features/feature-catalog.js';
import { FeatureRunner } from '../../features/feature-runner.js';
import { Alarm } from '../../platform/alarm.js';
import { Leadership } from '../../platform/leadership.js';
import { Lifetime } from '../../platform/lifetime.js';
import { Log } from '../../platform/log.js';
import { AgentStore } from '../agent-store.js';
import { Desires } from '../desires.js';
import { Stragglers } from '../stragglers.js';
import { RolloutSteps, withFailures } from './rollout-steps.js';
import { RolloutStore, type StoredRollout } from './rollout-store.js';

/** A restart or a pause forgets the soak since the last one, which errs on the safe side. */
const CHECKPOINT_MS = 1000;

/** A step that is due, or what the rollout waits for and how long that may be left alone. */
type Verdict =
  { readonly step: () => ControlEdit } | { readonly waitingFor: string; readonly sleepMs?: number };

/** Moves rollouts on, or ends them, as agents report and time passes. */
@Injectable()
export class RolloutDriver implements OnApplicationBootstrap {
  readonly #alarm: Alarm;
  /** Keyed by the stored object, so that any write to a rollout stops its clock at what that write says. */
  #soakingSinceMs = new WeakMap<StoredRollout, number>();
  readonly #stragglers = new WeakMap<StoredRollout, Stragglers>();

  constructor(
    lifetime: Lifetime,
    log: Log,
    private readonly leadership: Leadership,
    private readonly controlLog: ControlLog,
    private readonly catalog: FeatureCatalog,
    private readonly ceilings: Ceilings,
    private readonly runner: FeatureRunner,
    private readonly agents: AgentStore,
    private readonly desires: Desires,
    private readonly store: RolloutStore,
    private readonly steps: RolloutSteps,
  ) {
    this.#alarm = new Alarm('driving rollouts', () => this.#drive(), lifetime, log);
  }

  onApplicationBootstrap(): void {
    this.agents.addWitness((updates) =>
      together(...this.store.unended().map((rollout) => this.#witness(rollout, updates))),
    );
    anyOf(this.store.changed, this.agents.updated, this.desires.changed, this.leadership.gained).listen(() =>
      this.#alarm.poke(),
    );
    this.leadership.lost.listen(() => (this.#soakingSinceMs = new WeakMap()));
  }

  waitingFor(rollout: StoredRollout): string | null {
    const verdict = rollout.endedAtMs === null ? this.#judge(rollout) : undefined;
    return verdict && 'waitingFor' in verdict ? verdict.waitingFor : null;
  }

  /** In the transaction of the reports, so that a crash loses no failure. */
  #witness(earlier: StoredRollout, updates: readonly AgentUpdate[]): ControlEdit {
    if (!earlier.before) return {};
    const waves = this.steps.wavesOf(earlier);
    const { rollout, events } = withFailures(
      earlier,
      updates.map((update) => ({ agent: update.id, error: waves.failureIn(update) })),
    );
    const failed = new Set(rollout.failed);
    // Another process cannot see the leader's clock.
    const isSoaking = earlier.soakedMs > 0 || this.#soakingSinceMs.has(earlier) || !this.leadership.isLeading;
    if (isSoaking && updates.some((update) => waves.restartsSoak(update, failed.has(update.id))))
      return together(this.store.save({ ...rollout, soakedMs: 0 }), { events });
    return rollout === earlier ? {} : together(this.store.save(rollout), { events });
  }

  async #drive(): Promise<number> {
    let sleepMs = Infinity;
    for (const { id } of this.leadership.isLeading ? this.store.unended() : []) {
      // Judged in a turn of its own, so that no report is half way to the disk.
      await this.controlLog.writeAsLeader(() => {
        const rollout = this.store.get(id);
        if (rollout?.endedAtMs !== null) return {};
        const verdict = this.#judge(rollout, { mayStartSoak: true });
        sleepMs = Math.min(sleepMs, 'step' in verdict ? 0 : (verdict.sleepMs ?? Infinity));
        return 'step' in verdict ? verdict.step() : {};
      });
    }
    return sleepMs;
  }

  #judge(rollout: StoredRollout, { mayStartSoak = false } = {}): Verdict {
    const failure = this.#failureOf(rollout);
    if (failure) return { step: () => this.steps.fail(rollout, failure) };
    const obstacle = this.#obstacleTo(rollout);
    if (obstacle) {
      this.#soakingSinceMs.delete(rollout);
      return obstacle;
    }
    if (!rollout.before) return { step: () => this.steps.beginWave(rollout, 0) };

    const nowMs = performance.now();
    const sinceMs = this.#soakingSinceMs.get(rollout) ?? nowMs;
    if (mayStartSoak) this.#soakingSinceMs.set(rollout, sinceMs);
    const soakedMs = rollout.soakedMs + nowMs - sinceMs;
    const leftMs = (rollout.waves[rollout.wave]?.soakSeconds ?? 0) * 1000 - soakedMs;
    if (leftMs <= 0) {
      const isLast = rollout.wave === rollout.waves.length - 1;
      return {
        step: () => (isLast ? this.steps.finish(rollout) : this.steps.beginWave(rollout, rollout.wave + 1)),
      };
    }
    if (mayStartSoak && nowMs - sinceMs >= CHECKPOINT_MS) {
      const saved = { ...rollout, soakedMs };
      this.#soakingSinceMs.set(saved, nowMs);
      return { step: () => this.store.save(saved) };
    }
    const sleepMs = Math.ceil(Math.min(leftMs, sinceMs + CHECKPOINT_MS - nowMs));
    return { waitingFor: `${Math.ceil(leftMs / 1000)} s more of its soak`, sleepMs };
  }

  #failureOf({
    feature,
    before,
    failed,
    maxFailures,
    failedAgents: [first],
  }: StoredRollout): Failure | undefined {
    if (failed.length > maxFailures) {
      const count = `${failed.length} of its agents failed, and ${maxFailures} may.`;
      return {
        code: 'too_many_failures',
        message: `${count} The first was ${first?.agent}: ${first?.error.message}`,
      };
    }
    if (!before || !this.catalog.find(feature) || this.#isReleased(feature)) return undefined;
    const { state, error, isSettled } = this.runner.machines.status(feature);
    return error && isSettled && this.ceilings.denialOf(feature) === undefined
      ? {
          code: 'transition_failed',
          message: `On this server, ${feature} stopped in ${state}: ${error.message}`,
        }
      : undefined;
  }

  #obstacleTo(rollout: StoredRollout): Verdict | undefined {
    const { feature, status, before, startsAt } = rollout;
    if (status === 'Paused') return { waitingFor: 'someone to resume it' };
    const sleepMs = Date.parse(startsAt) - Date.now();
    if (!before && sleepMs > 0) return { waitingFor: `its start at ${startsAt}`, sleepMs };
    if (!this.catalog.find(feature)) return { waitingFor: `${feature} to be in the project again` };
    const denial = this.ceilings.denialOf(feature);
    if (denial !== undefined) return { waitingFor: `${feature} to be allowed: ${denial}` };
    if (!before) return undefined;
    if (!this.#isReleased(feature)) return { waitingFor: `${feature} to become Active on this server` };

    const [waves, failed] = [this.steps.wavesOf(rollout), new Set(rollout.failed)];
    const stragglers = this.#stragglers.get(rollout) ?? new Stragglers(this.agents);
    this.#stragglers.set(rollout, stragglers);
    const isLate = (agent: Agent): boolean =>
      !failed.has(agent.id) && !waves.hasConfirmed(agent) && waves.isMember(agent);
    if (stragglers.areAny(isLate)) return { waitingFor: 'its agents to confirm' };
    return this.agents.all().some((agent) => waves.vouchesForLatest(agent))
      ? undefined
      : { waitingFor: 'an agent of this wave to report Active' };
  }

  #isReleased(feature: string): boolean {
    return this.desires.plan.features.some(({ name, released }) => name === feature && released === 'Active');
  }
}
