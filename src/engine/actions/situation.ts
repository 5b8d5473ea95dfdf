import type { Scope } from '../features/scope.js';
import { NameMap } from '../kernel/name-map.js';
import type { Sides } from './action-plans.js';

/** A feature whose machine has got far enough for worlds to apply it. */
export interface LiveFeature {
  readonly name: string;
  /** Whether its own target puts it in every world of its scope. */
  readonly isEverywhere: boolean;
  readonly scope?: Scope | null | undefined;
  /** Whether a world that no longer needs it must keep it for now, as it must for a pauser. */
  readonly lingers: boolean;
  /** Changes with each request for it, so that a world in which it failed tries again. */
  readonly attempt: number;
  readonly activates: readonly { readonly name: string; readonly optional: boolean }[];
}

/** All that the control plane tells worlds. Each works out for itself what follows from it. */
export interface Situation {
  /** Dependencies first. */
  readonly features: readonly LiveFeature[];
  readonly loadingMode: Sides;
}

export const QUIET_SITUATION: Situation = { features: [], loadingMode: { client: true, server: true } };

/** The live features that pass `isRoot`, and those that they activate, dependencies first. */
export function withActivated(
  { features }: Situation,
  isRoot: (feature: LiveFeature) => boolean,
): NameMap<LiveFeature> {
  const needed = new NameMap<true>();
  const found: [string, LiveFeature][] = [];
  for (const feature of features.toReversed()) {
    if (!needed.has(feature.name) && !isRoot(feature)) continue;
    found.push([feature.name, feature]);
    for (const { name } of feature.activates) needed.set(name, true);
  }
  return new NameMap(found.reverse());
}
