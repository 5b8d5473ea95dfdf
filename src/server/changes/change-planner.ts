import { Injectable } from '@nestjs/common';
import type { Scope } from '../../engine/features/scope.js';
import type { DestinationState } from '../../engine/features/states.js';
import { planTargets, type Target, type TargetRequest } from '../../engine/features/target-request.js';
import { refuseInvalid } from '../../engine/kernel/issues.js';
import { didYouMean } from '../../engine/kernel/names.js';
import { allResults, refuse, succeed, type Refused, type Result } from '../../engine/kernel/result.js';
import { Ceilings } from '../features/ceilings.js';
import { FeatureCatalog } from '../features/feature-catalog.js';
import { TargetStore } from '../features/target-store.js';

/** Refuses a write to the target of a feature that it has taken for itself. */
export type TargetLock = (feature: string) => Refused | undefined;

export interface PlanOptions {
  readonly cascade?: boolean | undefined;
  /** The feature whose lock the writer holds. */
  readonly unlocks?: string;
}

/** Checks what anyone asks of targets, be it a person, a schedule or a rollout. */
@Injectable()
export class ChangePlanner {
  readonly #locks: TargetLock[] = [];

  constructor(
    private readonly catalog: FeatureCatalog,
    private readonly targets: TargetStore,
    private readonly ceilings: Ceilings,
  ) {}

  addLock(lock: TargetLock): void {
    this.#locks.push(lock);
  }

  /** The declared name of a feature that a body names. */
  nameOf(nameOrUrl: string): Result<string> {
    const plugin = this.catalog.find(nameOrUrl);
    if (plugin) return succeed(plugin.name);
    const hint = didYouMean(nameOrUrl, this.catalog.graph.order) || ' GET /v1/features lists them.';
    return refuse('unknown_reference', `There is no feature "${nameOrUrl}".${hint}`);
  }

  /** Turns a body's `targets` into requests. The scope goes to those that ask for Active. */
  read(
    targets: Readonly<Record<string, DestinationState>>,
    scope: Scope | null | undefined,
  ): Result<TargetRequest[]> {
    if (scope && !Object.values(targets).includes('Active'))
      return refuseInvalid([{ path: ['scope'], message: 'Only a target of Active takes a scope.' }]);
    const seen = new Set<string>();
    return allResults(Object.entries(targets), ([given, state]): Result<TargetRequest> => {
      const name = this.nameOf(given);
      if (!name.ok) return name;
      if (seen.has(name.value))
        return refuseInvalid([{ path: ['targets', given], message: `${name.value} is named twice.` }]);
      seen.add(name.value);
      return succeed({ feature: name.value, bound: 'exactly', state, scope });
    });
  }

  plan(
    requests: readonly TargetRequest[],
    { cascade, unlocks }: PlanOptions = {},
  ): Result<Map<string, Target>> {
    const facts = {
      graph: this.catalog.graph,
      targetOf: (name: string) => this.targets.get(name),
      denialOf: (name: string) => this.ceilings.denialOf(name),
    };
    const plan = planTargets(requests, facts, cascade);
    for (const feature of plan.ok ? plan.value.keys() : []) {
      for (const lock of feature === unlocks ? [] : this.#locks) {
        const refused = lock(feature);
        if (refused) return refused;
      }
    }
    return plan;
  }
}
