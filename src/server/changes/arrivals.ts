import { Injectable } from '@nestjs/common';
import { isAbove } from '../../engine/features/states.js';
import { refuseDenied, resolveTarget, type TargetRequest } from '../../engine/features/target-request.js';
import { refuse, succeed, type Result } from '../../engine/kernel/result.js';
import { Ceilings } from '../features/ceilings.js';
import { FeatureCatalog } from '../features/feature-catalog.js';
import { FeatureRunner } from '../features/feature-runner.js';
import { FeatureSteering } from '../features/feature-steering.js';
import { FeatureViews, type FeatureVersion } from '../features/feature-views.js';
import { TargetStore } from '../features/target-store.js';
import { Lifetime } from '../platform/lifetime.js';
import type { Progress } from '../platform/settling.js';

export type Arrival = Result<Progress<FeatureVersion>>;

/** Says how a state request ended. */
@Injectable()
export class Arrivals {
  constructor(
    private readonly lifetime: Lifetime,
    private readonly catalog: FeatureCatalog,
    private readonly targets: TargetStore,
    private readonly ceilings: Ceilings,
    private readonly runner: FeatureRunner,
    private readonly steering: FeatureSteering,
    private readonly views: FeatureViews,
  ) {}

  now(feature: string): Progress<FeatureVersion> {
    const value = this.views.get(feature);
    return { value, hasArrived: this.steering.restOf([value.feature.name])() };
  }

  /** Waits for the request's feature, the others that it `moved`, and their dependencies. */
  async waitFor(request: TargetRequest, moved: Iterable<string>, waitSeconds: number): Promise<Arrival> {
    const { feature } = request;
    const isAtRest = this.steering.restOf(moved);
    const couldBeDenied =
      request.bound !== 'atMost' &&
      isAbove(request.state, 'Installed') &&
      this.ceilings.denialOf(feature) === undefined;

    const outcome = (): Arrival | undefined => {
      this.catalog.require(feature);
      const target = this.targets.get(feature);
      const { targetState } = target;
      if (resolveTarget(request, target).targetState !== targetState) {
        return refuse(
          'superseded',
          `A newer request set the target of ${feature} to ${targetState} before this one arrived.`,
          { targetState },
        );
      }
      const denial = this.ceilings.denialOf(feature);
      if (couldBeDenied && denial !== undefined) return refuseDenied(feature, denial);
      if (!isAtRest()) return undefined;
      const { state, error } = this.runner.machines.status(feature);
      if (!error) return succeed({ value: this.views.get(feature), hasArrived: true });
      const cure = 'Fix the cause and ask again, or ask for a lower state.';
      return refuse('transition_failed', `${feature} stopped in ${state}. ${error.message}\n${cure}`, {
        state,
        error,
      });
    };
    const ended = await this.lifetime.waitFor(outcome, this.runner.progressed, waitSeconds);
    return ended ?? succeed({ value: this.views.get(feature), hasArrived: false });
  }
}
