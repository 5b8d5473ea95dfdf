/** Every walk here is a loop, since a chain of dependencies may be deeper than the stack. */
import { NameMap } from '../../engine/kernel/name-map.js';

export interface GraphNode {
  readonly name: string;
  readonly dependencies: readonly { readonly name: string }[];
}

interface Visit<Node> {
  readonly node: Node;
  readonly position: number;
  lowest: number;
  nextEdge: number;
  isGrouped: boolean;
}

const MOST_STEPS_TO_NAME_A_LOOP = 500;
const MOST_NAMES_SHOWN = 20;

/** Dependencies before their dependants. The members of a cycle share a group (Tarjan's algorithm). */
export function groupInDependencyOrder<Node extends GraphNode>(nodes: readonly Node[]): Node[][] {
  const byName = new NameMap(nodes.map((node) => [node.name, node]));
  const visits = new Map<Node, Visit<Node>>();
  const trail: Visit<Node>[] = [];
  const ungrouped: Visit<Node>[] = [];
  const groups: Node[][] = [];
  const enter = (node: Node): void => {
    const visit = {
      node,
      position: ungrouped.length,
      lowest: ungrouped.length,
      nextEdge: 0,
      isGrouped: false,
    };
    visits.set(node, visit);
    trail.push(visit);
    ungrouped.push(visit);
  };

  for (const start of nodes) {
    if (!visits.has(start)) enter(start);
    for (let visit = trail.at(-1); visit !== undefined; visit = trail.at(-1)) {
      const edge = visit.node.dependencies[visit.nextEdge];
      if (edge === undefined) {
        trail.pop();
        if (visit.lowest < visit.position) continue;
        const members = ungrouped.splice(visit.position);
        for (const member of members) member.isGrouped = true;
        groups.push(members.map(({ node }) => node));
        continue;
      }
      const next = byName.get(edge.name);
      const seen = next && visits.get(next);
      if (next !== undefined && seen === undefined) {
        // The edge is looked at again on the way back.
        enter(next);
        continue;
      }
      if (seen !== undefined && !seen.isGrouped) visit.lowest = Math.min(visit.lowest, seen.lowest);
      visit.nextEdge += 1;
    }
  }
  return groups;
}

/** Each feature that depends on itself, with its loop in words, such as `A -> B -> A`. */
export function findLoops(nodes: readonly GraphNode[]): NameMap<string> {
  const loops = new NameMap<string>();
  for (const group of groupInDependencyOrder(nodes)) {
    const members = new Map(group.map((node) => [node.name, node]));
    const someNames = group.slice(0, MOST_NAMES_SHOWN).map(({ name }) => name);
    for (const node of group) {
      const loop = shortestLoop(node, members);
      if (loop !== undefined) loops.set(node.name, loop.join(' -> '));
      else if (group.length > 1)
        loops.set(node.name, `${group.length} features, among them ${someNames.join(', ')}`);
    }
  }
  return loops;
}

function shortestLoop(start: GraphNode, members: ReadonlyMap<string, GraphNode>): string[] | undefined {
  const ways = new Map([[start, [start.name]]]);
  let steps = 0;
  for (const [node, way] of ways) {
    if (steps > MOST_STEPS_TO_NAME_A_LOOP || way.length > MOST_NAMES_SHOWN) break;
    steps += node.dependencies.length;
    for (const { name } of node.dependencies) {
      const next = members.get(name);
      if (next === start) return [...way, name];
      if (next !== undefined && !ways.has(next)) ways.set(next, [...way, name]);
    }
  }
  return undefined;
}

/** All that `start` depends on, directly or not. */
export function allDependencies(
  start: GraphNode,
  find: (name: string) => GraphNode | undefined,
): NameMap<GraphNode> {
  const found = new NameMap<GraphNode>();
  const waiting = [start];
  for (let node = waiting.pop(); node !== undefined; node = waiting.pop()) {
    for (const { name } of node.dependencies) {
      const next = found.has(name) ? undefined : find(name);
      if (next === undefined) continue;
      found.set(name, next);
      waiting.push(next);
    }
  }
  return found;
}
