import { Injectable } from '@nestjs/common';
import { normaliseScope } from '../../../engine/features/scope.js';
import { foldName } from '../../../engine/kernel/names.js';
import { refuse, type Refused } from '../../../engine/kernel/result.js';
import type { Page, PageQuery } from '../../../protocol/queries.js';
import type { Rollout, RolloutRequest } from '../../../protocol/rollouts.js';
import { ChangePlanner } from '../../changes/change-planner.js';
import { ControlLog, together } from '../../events/control-log.js';
import { refusal, unwrap } from '../../platform/errors.js';
import type { Write } from '../../platform/http/call.js';
import { formatInstant, readInstant, readTimeZone } from '../../platform/instants.js';
import { paginate } from '../../platform/paging.js';
import { RolloutDriver } from './rollout-driver.js';
import { RolloutSteps, type Step } from './rollout-steps.js';
import { RolloutStore, summaryOf, type StoredRollout } from './rollout-store.js';

const EVENTS = { pause: 'rollout.paused', resume: 'rollout.resumed', abort: 'rollout.aborted' } as const;

/** What people ask of rollouts. */
@Injectable()
export class Rollouts {
  constructor(
    private readonly controlLog: ControlLog,
    private readonly planner: ChangePlanner,
    private readonly store: RolloutStore,
    private readonly steps: RolloutSteps,
    private readonly driver: RolloutDriver,
  ) {
    planner.addLock((feature) => this.#lockOn(feature));
  }

  get(id: string): Rollout {
    return this.#describe(this.store.require(id));
  }

  list({
    feature,
    status,
    ...query
  }: PageQuery & { feature?: string | undefined; status?: string | undefined }): Page<Rollout> {
    const matching = this.store
      .sorted()
      .filter(
        (each) =>
          (!feature || foldName(each.feature) === foldName(feature)) && (!status || each.status === status),
      );
    const page = paginate(matching, ({ id }) => id, query);
    return { ...page, items: page.items.map((rollout) => this.#describe(rollout)) };
  }

  create(request: RolloutRequest, write: Write): Promise<Rollout> {
    const { at, timeZone } = request;
    if (timeZone !== undefined) readTimeZone(timeZone);
    const startsAtMs = at === undefined ? Date.now() : readInstant('at', at, timeZone);
    return this.#write(write, () => {
      const feature = unwrap(this.planner.nameOf(request.feature));
      const rollout: StoredRollout = {
        id: this.store.claimId(request.id),
        feature,
        status: 'Pending',
        wave: 0,
        waves: request.waves.map(({ scope, soakSeconds }) => ({ scope: normaliseScope(scope), soakSeconds })),
        startsAt: formatInstant(startsAtMs),
        maxFailures: request.maxFailures,
        onFailure: request.onFailure,
        by: write.caller.name,
        reason: request.reason ?? null,
        before: null,
        failed: [],
        failedAgents: [],
        soakedMs: 0,
        error: null,
        endedAtMs: null,
      };
      const lock = this.#lockOn(feature);
      if (lock) unwrap(lock);
      const created = together(this.store.makeRoom(), this.store.save(rollout, 'rollout.created'));
      if (startsAtMs > Date.now()) return { ...created, rollout };
      unwrap(this.planner.plan([{ feature, bound: 'atLeast', state: 'Active' }]));
      const begun = this.steps.beginWave(rollout, 0);
      return { ...together(created, begun), rollout: begun.rollout };
    });
  }

  steer(id: string, order: keyof typeof EVENTS, write: Write): Promise<Rollout> {
    return this.#write(write, () => {
      const earlier = this.store.require(id);
      const status = (
        { pause: 'Paused', resume: earlier.before ? 'Running' : 'Pending', abort: 'Aborted' } as const
      )[order];
      if (status === earlier.status) return { rollout: earlier };
      if (earlier.endedAtMs !== null)
        throw refusal(
          'rollout_ended',
          `The rollout ${id} has ended as ${earlier.status}. Start another to go on.`,
        );
      const rollout = { ...earlier, status, endedAtMs: order === 'abort' ? Date.now() : null };
      return { ...this.store.save(rollout, EVENTS[order]), rollout };
    });
  }

  async #write({ idempotency }: Write, check: () => Step): Promise<Rollout> {
    const { answer } = await this.controlLog.write(idempotency, () => {
      const { rollout, ...edit } = check();
      return { ...edit, answer: this.#describe(rollout, null) };
    });
    return answer;
  }

  #lockOn(feature: string): Refused | undefined {
    const rollout = this.store.inProgressOn(feature);
    if (!rollout) return undefined;
    const cure = `Wait for it, POST /v1/rollouts/${rollout.id}/abort, or use the kill switch.`;
    return refuse('rollout_in_progress', `The rollout ${rollout.id} has the target of ${feature}. ${cure}`, {
      rollout: rollout.id,
    });
  }

  #describe(rollout: StoredRollout, waitingFor = this.driver.waitingFor(rollout)): Rollout {
    const { waves, startsAt, maxFailures, onFailure, by, reason, failedAgents, error } = rollout;
    return {
      ...summaryOf(rollout),
      waves,
      startsAt,
      maxFailures,
      onFailure,
      by,
      reason,
      failedAgents,
      waitingFor,
      error,
    };
  }
}
