import { compareNames } from '../kernel/names.js';
import { refuse, succeed, type Refused, type Result } from '../kernel/result.js';
import { holdAt } from './dependency.js';
import type { FeatureGraph } from './graph.js';
import type { Holder } from './machines.js';
import { areSameScope, normaliseScope, type Scope } from './scope.js';
import { higherOf, isAbove, type DestinationState } from './states.js';

const MOST_HOLDERS_NAMED = 5;

export interface Target {
  readonly targetState: DestinationState;
  /** Only a target of Active has one. */
  readonly scope: Scope | null;
}

export interface TargetRequest {
  readonly feature: string;
  readonly bound: 'exactly' | 'atLeast' | 'atMost';
  readonly state: DestinationState;
  /** Of a request for Active. */
  readonly scope?: Scope | null | undefined;
}

export interface TargetFacts {
  readonly graph: FeatureGraph;
  targetOf(feature: string): Target;
  /** Why a feature is denied, if it is. */
  denialOf(feature: string): string | undefined;
}

export function areSameTarget(first: Target, second: Target): boolean {
  return first.targetState === second.targetState && areSameScope(first.scope, second.scope);
}

export function statesOf(targets: ReadonlyMap<string, Target>): Map<string, DestinationState> {
  return new Map(Array.from(targets, ([feature, { targetState }]) => [feature, targetState]));
}

/** The target that a request leaves, given the one that it finds. Only a request for Active changes a scope. */
export function resolveTarget({ bound, state, scope }: TargetRequest, current: Target): Target {
  if (state === 'Active') return { targetState: state, scope: normaliseScope(scope) };
  const isMet =
    bound === 'atLeast' ? isAbove(current.targetState, state) : isAbove(state, current.targetState);
  return bound !== 'exactly' && isMet ? current : { targetState: state, scope: null };
}

/**
 * Checks requests as a whole, against the targets that they would leave. Gives the targets to store: those
 * that they cascade to, then their own, changed or not.
 */
export function planTargets(
  requests: readonly TargetRequest[],
  facts: TargetFacts,
  cascades = false,
): Result<Map<string, Target>> {
  const asked = new Map<string, Target>();
  for (const request of requests) {
    const { feature } = request;
    const [current, denial] = [facts.targetOf(feature), facts.denialOf(feature)];
    if (denial !== undefined && isRaise(request, current.targetState)) return refuseDenied(feature, denial);
    asked.set(feature, resolveTarget(request, current));
  }

  const cascaded = new Map<string, Target>();
  const stateOf = (name: string): DestinationState =>
    (asked.get(name) ?? cascaded.get(name) ?? facts.targetOf(name)).targetState;
  for (const request of requests.filter(({ bound }) => bound !== 'atLeast')) {
    const holders = holdersAbove(request, facts.graph, stateOf);
    const unmoved = cascades ? holders.filter(({ name }) => asked.has(name)) : holders;
    if (unmoved.length > 0) return refuseInUse(request, unmoved, cascades);
    const targetState = higherOf(request.state, 'Installed');
    for (const { name } of holders) cascaded.set(name, { targetState, scope: null });
  }
  return succeed(new Map([...cascaded, ...asked]));
}

/** Whether a request asks for more than a denied feature may have. Lowering its target is always fine. */
function isRaise({ bound, state }: TargetRequest, current: DestinationState): boolean {
  if (bound === 'atMost' || !isAbove(state, 'Installed')) return false;
  return bound === 'atLeast' || !isAbove(current, state);
}

export function refuseDenied(feature: string, reason: string): Refused {
  return refuse(
    'policy_denied',
    `${feature} may not rise above Installed: ${reason}. Change the policy, or lift the kill switch, to allow it.`,
  );
}

/** The features whose targets need `feature` above `state`, directly or not. */
function holdersAbove(
  { feature, state }: TargetRequest,
  graph: FeatureGraph,
  stateOf: (feature: string) => DestinationState,
): Holder[] {
  const activators = graph.withDependants([feature], (edge) => edge.activate);
  return [...graph.withDependants([feature])]
    .filter((name) => name !== feature)
    .map((name): Holder => ({
      kind: 'feature',
      name,
      state: holdAt(stateOf(name), { activate: activators.has(name) }),
    }))
    .filter((holder) => isAbove(holder.state, state))
    .sort((a, b) => compareNames(a.name, b.name));
}

function refuseInUse(
  { feature, state }: TargetRequest,
  holders: readonly Holder[],
  cascades: boolean,
): Refused {
  const named = holders
    .slice(0, MOST_HOLDERS_NAMED)
    .map((holder) => `${holder.name} needs it at ${holder.state}`);
  if (holders.length > named.length) named.push(`and ${holders.length - named.length} more need it`);
  const cure = cascades
    ? 'The same change asks for those targets, so it contradicts itself.'
    : 'Lower those first, or send "cascade": true to lower them with it.';
  return refuse('feature_in_use', `${feature} cannot go to ${state}: ${named.join(', ')}. ${cure}`, {
    holders,
  });
}
