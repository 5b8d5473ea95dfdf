import { foldName } from '../kernel/names.js';
import type { Requirement } from './component-classes.js';

export interface FeatureProgress {
  readonly feature: string;
  readonly state: string | null;
}

export interface Circumstances {
  readonly features: readonly FeatureProgress[];
  isFact(name: string): boolean;
  hasReached(state: string | null, goal: string): boolean;
}

export function findFeature<Progress extends FeatureProgress>(
  features: readonly Progress[],
  name: string,
): Progress | undefined {
  const folded = foldName(name);
  return features.find(({ feature }) => foldName(feature) === folded);
}

/** One sentence for each fact or feature that keeps `self` from meeting these requirements. */
export function findBlockers(
  self: FeatureProgress,
  requirements: readonly Requirement[],
  circumstances: Circumstances,
): string[] {
  const { features } = circumstances;
  // Not a map, whose joined keys would be copied and hashed on every update and every view of an actor.
  const blockers: { kind: 'fact' | 'feature'; name: string; why: string }[] = [];
  const block = (kind: 'fact' | 'feature', name: string, why: string): void => {
    const earlier = blockers.find((each) => each.kind === kind && each.name === name);
    if (earlier) earlier.why = why;
    else blockers.push({ kind, name, why });
  };
  const awaitFeature = (other: FeatureProgress, goal: string): void => {
    if (circumstances.hasReached(other.state, goal)) return;
    const now = other.state === null ? 'has no state yet' : `is at ${other.state}`;
    block('feature', other.feature, `The feature ${other.feature} must reach ${goal}, and ${now}.`);
  };

  for (const { facts, features: named, allFeatures } of requirements) {
    for (const fact of facts)
      if (!circumstances.isFact(fact)) block('fact', fact, `The fact ${fact} must be true.`);
    if (allFeatures !== undefined)
      for (const other of features) if (other !== self) awaitFeature(other, allFeatures);
    for (const [name, goal] of Object.entries(named)) {
      const other = findFeature(features, name);
      if (other) awaitFeature(other, goal);
      else block('feature', name, `The feature ${name} must reach ${goal}, and is not on this actor.`);
    }
  }
  return blockers.map(({ why }) => why);
}
