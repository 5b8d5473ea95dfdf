import { Injectable } from '@nestjs/common';
import type { Member } from '../../engine/features/scope.js';
import type { DesiredStates, FleetFeature } from '../../engine/fleet/fleet-plan.js';
import type { OfrepContext, OfrepEvaluation } from '../../protocol/ofrep.js';
import { FeatureCatalog } from '../features/feature-catalog.js';
import { Desires } from '../fleet/desires.js';

/** Answers OpenFeature clients with what an agent of that id and those labels would be told. */
@Injectable()
export class Evaluator {
  constructor(
    private readonly catalog: FeatureCatalog,
    private readonly desires: Desires,
  ) {}

  evaluate(key: string, context: OfrepContext): OfrepEvaluation {
    const { name } = this.catalog.require(key);
    const { plan } = this.desires;
    const feature = plan.features.find((each) => each.name === name);
    // A feature that has only just been found is not in the plan yet.
    if (!feature) return { key: name, value: false, variant: 'Installed', reason: 'STATIC' };
    return evaluationOf(feature, plan.desiredOf(memberOf(context)));
  }

  evaluateAll(context: OfrepContext): OfrepEvaluation[] {
    const { plan } = this.desires;
    const states = plan.desiredOf(memberOf(context));
    return plan.features.map((feature) => evaluationOf(feature, states));
  }
}

function memberOf(context: OfrepContext): Member {
  const { targetingKey, ...fields } = context ?? {};
  const labels = Object.entries(fields).flatMap(([name, value]): [string, string][] =>
    typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean'
      ? [[name, String(value)]]
      : [],
  );
  return { id: (targetingKey as string | undefined) || undefined, labels: Object.fromEntries(labels) };
}

function evaluationOf(feature: FleetFeature, states: DesiredStates): OfrepEvaluation {
  const variant = states.get(feature.name) ?? 'Installed';
  return { key: feature.name, value: variant === 'Active', variant, reason: reasonOf(feature) };
}

function reasonOf({ ceiling, scope }: FleetFeature): OfrepEvaluation['reason'] {
  if (ceiling !== 'Active') return 'DISABLED';
  if (!scope) return 'STATIC';
  return scope.percent === undefined ? 'TARGETING_MATCH' : 'SPLIT';
}
