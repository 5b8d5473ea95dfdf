import { Injectable } from '@nestjs/common';
import { statesOf, type Target, type TargetRequest } from '../../engine/features/target-request.js';
import type { Plan } from '../../protocol/targets.js';
import { ControlLog } from '../events/control-log.js';
import { Ceilings } from '../features/ceilings.js';
import { FeatureCatalog } from '../features/feature-catalog.js';
import { FeatureRunner } from '../features/feature-runner.js';
import type { FeatureVersion } from '../features/feature-views.js';
import { TargetStore } from '../features/target-store.js';
import { refusal, unwrap } from '../platform/errors.js';
import type { Write } from '../platform/http/call.js';
import { checkIfMatch } from '../platform/http/etag.js';
import type { Progress } from '../platform/settling.js';
import { Arrivals } from './arrivals.js';
import { ChangePlanner } from './change-planner.js';
import { ChangeQueue } from './change-queue.js';
import { ChangeWriter, type TargetWrite } from './change-writer.js';

/** What a route wants of a feature's target. */
export type Wish = Pick<TargetRequest, 'bound' | 'state' | 'scope'> | 'cancel';

export interface StateRequest extends Write {
  readonly params: { readonly name: string };
  readonly query: { readonly wait: number };
  readonly body: { readonly cascade?: boolean | undefined; readonly reason?: string | undefined };
}

interface CheckedRequest {
  readonly request: TargetRequest;
  readonly targets: Map<string, Target>;
}

/** Checks a request for a state, stores it as a change, and waits for the machines. */
@Injectable()
export class StateRequests {
  constructor(
    private readonly controlLog: ControlLog,
    private readonly catalog: FeatureCatalog,
    private readonly targets: TargetStore,
    private readonly ceilings: Ceilings,
    private readonly runner: FeatureRunner,
    private readonly planner: ChangePlanner,
    private readonly writer: ChangeWriter,
    private readonly queue: ChangeQueue,
    private readonly arrivals: Arrivals,
  ) {}

  rehearse(call: StateRequest, wish: Wish): Plan {
    const checked = this.#check(call, wish);
    return { plan: checked ? this.runner.machines.preview(statesOf(checked.targets)) : [] };
  }

  async perform(call: StateRequest, wish: Wish): Promise<Progress<FeatureVersion>> {
    // Without a brake, the machine could pass the state that a cancel is storing as its target.
    const { name } = this.catalog.require(call.params.name);
    const releaseBrake =
      wish === 'cancel' ? this.runner.update((machines) => machines.brake(name)) : undefined;
    let checked: CheckedRequest | undefined;
    const check = (): TargetWrite<null> => {
      checked = this.#check(call, wish);
      if (!checked) return { answer: null, rows: [] };
      const { request, targets } = checked;
      const edit = { requests: [request], targets, by: call.caller.name, reason: call.body.reason };
      return { ...this.writer.prepare(edit), answer: null };
    };
    try {
      // A cancel asks where the machine is, so it cannot share a commit.
      if (wish === 'cancel') await this.controlLog.write(call.idempotency, check);
      else await this.queue.write(call.idempotency, check);
    } finally {
      if (releaseBrake) this.runner.update(releaseBrake);
    }
    if (!checked) return this.arrivals.now(name);

    const arrival = await this.arrivals.waitFor(checked.request, checked.targets.keys(), call.query.wait);
    await this.controlLog.flush();
    return unwrap(arrival);
  }

  requireBundle(call: StateRequest): void {
    const { name, bundle } = this.catalog.require(call.params.name);
    if (bundle) return;
    throw refusal(
      'not_a_bundle',
      `${name} is part of the project, so it has no downloaded data to delete. Use release or terminate.`,
    );
  }

  /** Gives nothing for a cancel that has nothing to stop. */
  #check(call: StateRequest, wish: Wish): CheckedRequest | undefined {
    const { name: feature } = this.catalog.require(call.params.name);
    checkIfMatch(call.ifMatch, this.targets.revisionOf(feature), feature);
    const aim = wish === 'cancel' ? this.#stoppingPoint(feature) : wish;
    if (!aim) return undefined;
    const request = { feature, ...aim };
    return { request, targets: unwrap(this.planner.plan([request], { cascade: call.body.cascade })) };
  }

  /** A fall that the policy or a rescan forces is not the target's doing, and cannot be cancelled. */
  #stoppingPoint(feature: string): Exclude<Wish, 'cancel'> | undefined {
    const { state, isSettled, nextDestination } = this.runner.machines.status(feature);
    return isSettled || (this.ceilings.of(feature) !== 'Active' && state !== 'Downloading')
      ? undefined
      : { bound: 'exactly', state: nextDestination, scope: this.targets.get(feature).scope };
  }
}
