import { holdAt, NO_HOLD, type Dependency } from '../features/dependency.js';
import { isInScope, type Member } from '../features/scope.js';
import { higherOf, lowerOf, type DestinationState } from '../features/states.js';
import type { Target } from '../features/target-request.js';

const MOST_CACHED_MIXES = 1024;

export interface FleetFeature extends Target {
  readonly name: string;
  readonly dependencies: readonly Dependency[];
  /** Below Active for a feature that is denied. */
  readonly ceiling: DestinationState;
  /** How far the control plane's own machine has shown that it can be raised. */
  readonly released: DestinationState;
}

export type DesiredStates = ReadonlyMap<string, DestinationState>;

/** What the fleet is told at one moment. Members that are in the same scopes share one answer. */
export class FleetPlan<Feature extends FleetFeature = FleetFeature> {
  readonly #scoped: readonly Feature[];
  readonly #byMix = new Map<string, DesiredStates>();

  /** Dependencies first. */
  constructor(readonly features: readonly Feature[]) {
    this.#scoped = features.filter(({ scope }) => scope);
  }

  desiredOf(member: Member): DesiredStates {
    const outside = this.#scoped.filter(({ scope, name }) => !isInScope(scope, name, member));
    const mix = outside.map(({ name }) => name).join('/');
    let desired = this.#byMix.get(mix);
    if (!desired) {
      if (this.#byMix.size >= MOST_CACHED_MIXES) this.#byMix.clear();
      this.#byMix.set(mix, (desired = resolveStates(this.features, new Set(outside))));
    }
    return desired;
  }
}

/** Where each feature belongs for a member that is in every scope but those of the features `outside`. */
export function resolveStates(
  features: readonly FleetFeature[],
  outside: ReadonlySet<FleetFeature> = new Set(),
): DesiredStates {
  const required = new Map<string, DestinationState>();
  const optional = new Map<string, DestinationState>();
  const states: [string, DestinationState][] = [];
  for (const feature of features.toReversed()) {
    const { name, targetState, released, ceiling } = feature;
    const wanted = higherOf(outside.has(feature) ? 'Loaded' : targetState, optional.get(name) ?? NO_HOLD);
    // A dependant that has been released got there with all that it requires.
    const state = lowerOf(higherOf(lowerOf(wanted, released), required.get(name) ?? NO_HOLD), ceiling);
    states.push([name, state]);
    for (const edge of feature.dependencies) {
      const holds = edge.optional ? optional : required;
      holds.set(edge.name, higherOf(holds.get(edge.name) ?? NO_HOLD, holdAt(state, edge)));
    }
  }
  return new Map(states.reverse());
}
