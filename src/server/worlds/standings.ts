import { Injectable } from '@nestjs/common';
import type { FeatureStanding } from '../../engine/actions/reconciler.js';
import { Emitter } from '../../engine/kernel/emitter.js';
import { compareNames } from '../../engine/kernel/names.js';
import type { Failure } from '../../engine/kernel/result.js';
import { FeatureCatalog } from '../features/feature-catalog.js';
import { FeatureRunner } from '../features/feature-runner.js';
import { FeatureSteering } from '../features/feature-steering.js';
import { FeatureViews } from '../features/feature-views.js';
import { Pausers } from '../features/pausers.js';

/** What worlds report of each feature: where it failed, and where its removal is waiting. */
@Injectable()
export class Standings {
  /** By world. */
  readonly reported = new Emitter<string>();
  readonly #byWorld = new Map<string, FeatureStanding>();
  readonly #failures = new Map<string, Map<string, Failure>>();
  readonly #lingering = new Map<string, Set<string>>();
  readonly #attempts = new Map<string, number>();
  /** The features whose pausers are running down for worlds' sake, while their machines stay Active. */
  readonly #counting = new Set<string>();

  constructor(
    private readonly catalog: FeatureCatalog,
    private readonly runner: FeatureRunner,
    private readonly pausers: Pausers,
    steering: FeatureSteering,
    private readonly views: FeatureViews,
  ) {
    views.showWorldErrors((feature) =>
      Array.from(this.#failures.get(feature) ?? [], ([world, error]) => ({ world, error })).sort((a, b) =>
        compareNames(a.world, b.world),
      ),
    );
    steering.addFollower(
      (features) => () => features.every((feature) => !this.#lingering.get(feature)?.size),
    );
    // A removal also falls due when a hold turns back a machine that was about to deactivate.
    runner.progressed.listen(() => {
      for (const [feature, worlds] of this.#lingering) if (worlds.size > 0) this.#timePausers(feature);
    });
    steering.asked.listen((asked) => {
      for (const feature of catalog.graph.withDependencies([asked])) {
        if (this.#failures.get(feature)?.size) this.#attempts.set(feature, this.attemptOf(feature) + 1);
      }
    });
  }

  attemptOf(feature: string): number {
    return this.#attempts.get(feature) ?? 0;
  }

  of(world: string): FeatureStanding | undefined {
    return this.#byWorld.get(world);
  }

  /** With no standing, the world has gone. */
  report(world: string, standing: FeatureStanding | undefined): void {
    const before = this.#byWorld.get(world);
    if (!before && !standing) return;
    for (const { feature } of before?.failures ?? []) this.#failures.get(feature)?.delete(world);
    for (const feature of before?.lingering ?? []) this.#lingering.get(feature)?.delete(world);
    for (const { feature, error } of standing?.failures ?? []) {
      this.#failures.set(
        feature,
        (this.#failures.get(feature) ?? new Map<string, Failure>()).set(world, error),
      );
    }
    for (const feature of standing?.lingering ?? [])
      this.#lingering.set(feature, (this.#lingering.get(feature) ?? new Set<string>()).add(world));
    if (standing) this.#byWorld.set(world, standing);
    else this.#byWorld.delete(world);
    this.views.worldErrorsChanged.emit();
    this.reported.emit(world);

    for (const feature of new Set([...(before?.lingering ?? []), ...(standing?.lingering ?? [])]))
      this.#timePausers(feature);
    // Requests wait for removals, and not every removal follows an update whose acknowledgement would wake them.
    if (before?.lingering.some((feature) => !this.#lingering.get(feature)?.size))
      this.runner.progressed.emit();
  }

  /** A pauser's time counts from when a removal is first due. A machine that is deactivating counts for itself. */
  #timePausers(feature: string): void {
    if (!this.catalog.find(feature)) return;
    const { state, outlook } = this.runner.machines.status(feature);
    if (this.#lingering.get(feature)?.size) {
      if (state !== 'Active' || outlook !== 'Active') return;
      this.#counting.add(feature);
      this.pausers.startCounting(feature);
    } else if (this.#counting.delete(feature) && state !== 'Deactivating') {
      this.pausers.of(feature).stopCounting();
    }
  }
}
