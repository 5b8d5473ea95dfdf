import { Injectable } from '@nestjs/common';
import { QUIET_SITUATION, type LiveFeature, type Situation } from '../../engine/actions/situation.js';
import { Ceilings } from '../features/ceilings.js';
import { FeatureCatalog } from '../features/feature-catalog.js';
import { FeatureRunner } from '../features/feature-runner.js';
import { Pausers } from '../features/pausers.js';
import { TargetStore } from '../features/target-store.js';
import { PolicyStore } from '../policies/policy-store.js';
import { Standings } from './standings.js';

/** Reads from the machines what worlds need to know. No machine ever waits for a world. */
@Injectable()
export class Situations {
  #last = { situation: QUIET_SITUATION, text: '' };

  constructor(
    private readonly policies: PolicyStore,
    private readonly catalog: FeatureCatalog,
    private readonly targets: TargetStore,
    private readonly ceilings: Ceilings,
    private readonly pausers: Pausers,
    private readonly runner: FeatureRunner,
    private readonly standings: Standings,
  ) {}

  /** The same object until something changes. */
  current(): Situation {
    const features = this.catalog.graph.order.flatMap((name) => this.#describe(name) ?? []);
    const situation = { features, loadingMode: this.policies.current.policy.loadingMode };
    const text = JSON.stringify(situation);
    if (text !== this.#last.text) this.#last = { situation, text };
    return this.#last.situation;
  }

  /** The features that nothing wants active, or that are denied, as `recorded` ones may be without a plugin. */
  lowered(recorded: readonly string[]): string[] {
    return [
      ...this.catalog.graph.order.filter((name) => this.runner.machines.status(name).wanted !== 'Active'),
      ...this.ceilings.deniedByName(recorded.filter((name) => !this.catalog.find(name))),
    ];
  }

  #describe(name: string): LiveFeature | undefined {
    const { state, outlook } = this.runner.machines.status(name);
    if (state !== 'Active' && state !== 'Deactivating') return undefined;
    // Worlds drop a killed feature at once, without waiting for its hooks.
    if (this.ceilings.isKilled(name) || this.runner.footing.lacksContent(name)) return undefined;
    const isAllowed = this.ceilings.of(name) === 'Active';
    const isPaused = isAllowed && this.pausers.of(name).pausers.length > 0;
    return {
      name,
      isEverywhere: isAllowed && this.targets.targetOf(name) === 'Active',
      scope: this.targets.get(name).scope,
      // A machine on its way down takes the feature from worlds itself, once its hooks and pausers are done.
      lingers: isPaused || state === 'Deactivating' || outlook !== 'Active',
      attempt: this.standings.attemptOf(name),
      activates: this.catalog.graph.dependenciesOf(name).filter(({ activate }) => activate),
    };
  }
}
