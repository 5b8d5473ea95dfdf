import { holdAt } from './dependency.js';
import type { FeatureNode } from './feature-node.js';
import {
  DESTINATION_STATES,
  higherOf,
  isAbove,
  lowerOf,
  type DestinationState,
  type FeatureState,
} from './states.js';

export interface PlannedMove {
  readonly feature: string;
  readonly from: FeatureState;
  readonly to: DestinationState;
}

/** Where the `affected` features would come to rest under new targets, if no step failed. */
export function previewMoves(
  affected: readonly FeatureNode[],
  targets: ReadonlyMap<string, DestinationState>,
): PlannedMove[] {
  const rests = new Map<FeatureNode, DestinationState>();
  const retried = new Set<FeatureNode>();
  const falling: PlannedMove[] = [];
  const rising: PlannedMove[] = [];

  for (const node of affected.toSorted((a, b) => b.rank - a.rank)) {
    const { state, secured, error } = node.machine;
    let to = higherOf(targets.get(node.name) ?? node.target, node.hold);
    for (const { node: dependant, edge } of node.dependants) {
      to = higherOf(to, holdAt(rests.get(dependant) ?? dependant.outlook, edge));
    }
    to = lowerOf(to, node.ceiling);

    const climbs = isAbove(to, secured);
    if ((climbs && targets.has(node.name)) || node.dependants.some((link) => retried.has(link.node)))
      retried.add(node);
    const staysFailed = error !== null && climbs && !retried.has(node);
    rests.set(node, staysFailed ? secured : to);
    if (to !== state && !staysFailed)
      (climbs ? rising : falling).push({ feature: node.name, from: state, to });
  }

  // Features rise together, a destination at a time, with dependencies just ahead of their dependants.
  const height = (move: PlannedMove): number => DESTINATION_STATES.indexOf(move.to);
  return [...falling, ...rising.reverse().sort((a, b) => height(a) - height(b))];
}
