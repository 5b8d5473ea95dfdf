import { compareNames } from '../kernel/names.js';
import { refuse, succeed, type Refused, type Result } from '../kernel/result.js';
import { holdAt } from './dependency.js';
import type { FeatureGraph } from './graph.js';
import type { Holder } from './machines.js';
import { higherOf, isAbove, lowerOf, type DestinationState } from './states.js';

const MOST_HOLDERS_NAMED = 5;

export interface TargetRequest {
  readonly feature: string;
  readonly bound: 'exactly' | 'atLeast' | 'atMost';
  readonly state: DestinationState;
  readonly cascade?: boolean | undefined;
}

export interface TargetFacts {
  readonly graph: FeatureGraph;
  targetOf(feature: string): DestinationState;
  /** Why the policy denies a feature, if it does. */
  denialOf(feature: string): string | undefined;
}

/** The target that a request leaves, given the one that it finds. */
export function resolveTarget({ bound, state }: TargetRequest, current: DestinationState): DestinationState {
  if (bound === 'exactly') return state;
  return bound === 'atLeast' ? higherOf(current, state) : lowerOf(current, state);
}

/** The targets to store for a request: those that it cascades to, then the feature's own, changed or not. */
export function planTargets(
  request: TargetRequest,
  facts: TargetFacts,
): Result<Map<string, DestinationState>> {
  const { feature, state } = request;
  const current = facts.targetOf(feature);
  const denial = facts.denialOf(feature);
  if (denial !== undefined && isRaise(request, current)) return refuseDenied(feature, denial);

  const holders = request.bound === 'atLeast' ? [] : holdersAbove(feature, state, facts);
  if (holders.length > 0 && !request.cascade) return refuseInUse(request, holders);

  const lowered = higherOf(state, 'Installed');
  const targets = new Map(holders.map(({ name }) => [name, lowered]));
  return succeed(targets.set(feature, resolveTarget(request, current)));
}

/** Whether a request asks for more than a denied feature may have. Lowering its target is always fine. */
export function isRaise({ bound, state }: TargetRequest, current: DestinationState): boolean {
  if (bound === 'atMost' || !isAbove(state, 'Installed')) return false;
  return bound === 'atLeast' || !isAbove(current, state);
}

export function refuseDenied(feature: string, reason: string): Refused {
  return refuse(
    'policy_denied',
    `${feature} may not rise above Installed: ${reason}. Change the policy to allow it.`,
  );
}

/** The features whose targets need `feature` above `state`, directly or not. */
function holdersAbove(feature: string, state: DestinationState, facts: TargetFacts): Holder[] {
  const activators = facts.graph.withDependants([feature], (edge) => edge.activate);
  return [...facts.graph.withDependants([feature])]
    .filter((name) => name !== feature)
    .map((name): Holder => ({
      kind: 'feature',
      name,
      state: holdAt(facts.targetOf(name), { activate: activators.has(name) }),
    }))
    .filter((holder) => isAbove(holder.state, state))
    .sort((a, b) => compareNames(a.name, b.name));
}

function refuseInUse({ feature, state }: TargetRequest, holders: readonly Holder[]): Refused {
  const named = holders
    .slice(0, MOST_HOLDERS_NAMED)
    .map((holder) => `${holder.name} needs it at ${holder.state}`);
  if (holders.length > named.length) named.push(`and ${holders.length - named.length} more need it`);
  const cure = 'Lower those first, or send "cascade": true to lower them with it.';
  return refuse('feature_in_use', `${feature} cannot go to ${state}: ${named.join(', ')}. ${cure}`, {
    holders,
  });
}
