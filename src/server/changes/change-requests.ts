import { Injectable } from '@nestjs/common';
import { areSameTarget, statesOf, type TargetRequest } from '../../engine/features/target-request.js';
import type { Change, ChangeOutcome, changeRoutes } from '../../protocol/changes.js';
import type { Plan } from '../../protocol/targets.js';
import { ControlLog } from '../events/control-log.js';
import { FeatureCatalog } from '../features/feature-catalog.js';
import { FeatureRunner } from '../features/feature-runner.js';
import { FeatureSteering } from '../features/feature-steering.js';
import { TargetStore } from '../features/target-store.js';
import { refusal, unwrap } from '../platform/errors.js';
import type { Call } from '../platform/http/call.js';
import { ChangePlanner } from './change-planner.js';
import { ChangeQueue } from './change-queue.js';
import { ChangeStore } from './change-store.js';
import { ChangeWriter, type TargetEdit } from './change-writer.js';

type CreateCall = Call<typeof changeRoutes.createChange>;
type RevertCall = Call<typeof changeRoutes.revertChange>;

/** Changes that name several targets, and reverts. */
@Injectable()
export class ChangeRequests {
  constructor(
    private readonly controlLog: ControlLog,
    private readonly catalog: FeatureCatalog,
    private readonly targets: TargetStore,
    private readonly runner: FeatureRunner,
    private readonly steering: FeatureSteering,
    private readonly changes: ChangeStore,
    private readonly planner: ChangePlanner,
    private readonly writer: ChangeWriter,
    private readonly queue: ChangeQueue,
  ) {}

  create(call: CreateCall): Promise<ChangeOutcome | Plan> {
    return this.#perform(call, () => unwrap(this.planner.read(call.body.targets, call.body.scope)));
  }

  async revert(call: RevertCall): Promise<ChangeOutcome | Plan> {
    const change = await this.changes.get(call.params.id);
    return this.#perform(call, () => this.#undoingOf(change, call.body.force), change.id);
  }

  async #perform(
    call: CreateCall | RevertCall,
    ask: () => TargetRequest[],
    reverts?: string,
  ): Promise<ChangeOutcome | Plan> {
    const { cascade, reason } = call.body;
    const check = (): TargetEdit => {
      const requests = ask();
      const targets = unwrap(this.planner.plan(requests, { cascade }));
      return { requests, targets, by: call.caller.name, reason, reverts };
    };
    if (call.query.dryRun) return { plan: this.runner.machines.preview(statesOf(check().targets)) };

    const change = await this.queue.write(call.idempotency, () => this.writer.record(check()));
    const features = Object.keys(change.after);
    await this.steering.settlingOf(features)(call.query.wait);
    const results = features
      .filter((feature) => this.catalog.find(feature))
      .map((feature): [string, ChangeOutcome['results'][string]] => {
        const { state, error } = this.runner.machines.status(feature);
        return [feature, { state, error }];
      });
    await this.controlLog.flush();
    return { ...change, results: Object.fromEntries(results) };
  }

  /** A target that the change named and did not move is left alone. */
  #undoingOf({ id, before, after }: Change, force = false): TargetRequest[] {
    const requests = Object.entries(before)
      .filter(([name, target]) => !areSameTarget(target, after[name] ?? target))
      .map(([name, { targetState: state, scope }]): TargetRequest => ({
        feature: unwrap(this.planner.nameOf(name)),
        bound: 'exactly',
        state,
        scope,
      }));
    const features = requests
      .map(({ feature }) => feature)
      .filter((name) => this.targets.revisionOf(name) > Number(id));
    if (force || features.length === 0) return requests;
    const later = features.map((name) => `change ${this.targets.revisionOf(name)} moved ${name}`).join(', ');
    throw refusal(
      'changed_since',
      `Since change ${id}, ${later}. Send "force": true to revert it all the same.`,
      { features },
    );
  }
}
