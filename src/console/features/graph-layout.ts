import { Graph, layout } from '@dagrejs/dagre';
import type { Feature } from '../../client/index.js';

// Past these a drawing cannot be read, and laying it out would stall the page.
const MOST_NODES = 30;
export const MOST_RELATIVES = 12;
const MOST_EDGES = 90;

export const NODE = { width: 164, height: 44 } as const;
/** An edge stops this far short of its node, and the head fills the gap. */
export const ARROWHEAD = 9;

export type Needing = Pick<Feature, 'name' | 'dependencies'>;

export interface Drawing {
  readonly width: number;
  readonly height: number;
  /** By their top left corners. */
  readonly nodes: readonly { name: string; x: number; y: number }[];
  readonly edges: readonly { from: string; to: string; path: string; activate: boolean; optional: boolean }[];
}

/** All the features if they are few. Otherwise what the selected one needs and what needs it, nearest first. */
export function chooseNodes(features: readonly Needing[], selected: string | undefined): Needing[] {
  const chosen = features.length <= MOST_NODES ? features : relativesOf(features, selected);
  const names = new Set(chosen.map(({ name }) => name));
  let room = MOST_EDGES;
  return chosen.map(({ name, dependencies }) => {
    const drawn = dependencies.filter((need) => names.has(need.name)).slice(0, room);
    room -= drawn.length;
    return { name, dependencies: drawn };
  });
}

function relativesOf(features: readonly Needing[], selected: string | undefined): Needing[] {
  const byName = new Map(features.map((feature) => [feature.name, feature]));
  const found = new Map<Needing, 'needed' | 'needing' | 'selected'>();
  const add = (
    relatives: readonly (Needing | undefined)[],
    side: 'needed' | 'needing' | 'selected',
  ): void => {
    for (const each of relatives)
      if (each && !found.has(each) && found.size <= MOST_RELATIVES) found.set(each, side);
  };
  add([byName.get(selected ?? '')], 'selected');
  // A map's iteration reaches what is added meanwhile, so this goes breadth first.
  for (const [{ name, dependencies }, side] of found) {
    if (side !== 'needing')
      add(
        dependencies.map((need) => byName.get(need.name)),
        'needed',
      );
    if (side !== 'needed')
      add(
        features.filter((each) => each.dependencies.some((need) => need.name === name)),
        'needing',
      );
  }
  return [...found.keys()];
}

interface Point {
  readonly x: number;
  readonly y: number;
}

/** Dependencies stand to the left, since they rise first. */
export function draw(features: readonly Needing[]): Drawing {
  const graph = new Graph().setGraph({
    rankdir: 'LR',
    nodesep: 12,
    edgesep: 6,
    ranksep: 76,
    marginx: 16,
    marginy: 16,
  });
  // The library keeps nodes in plain objects, where a name such as `__proto__` is not safe.
  const idOf = (name: string): string => `feature ${name}`;
  const needs = features.flatMap(({ name: from, dependencies }) =>
    dependencies.map(({ name: to, ...kind }) => ({ from, to, ...kind })),
  );
  for (const { name } of features) graph.setNode(idOf(name), { ...NODE });
  for (const { from, to } of needs) graph.setEdge(idOf(to), idOf(from), {});
  layout(graph);

  const centreOf = (name: string): Point => graph.node(idOf(name)) as Point;
  const routes = needs.map((need) => {
    const { points } = graph.edge(idOf(need.to), idOf(need.from)) as { points: Point[] };
    // Every second bend is in a column of nodes, where the edge must keep to the lane that was left for it.
    const lanes = points.slice(1, -1).filter((_, index) => index % 2 === 1);
    return { need, way: [centreOf(need.from), ...lanes.reverse()] };
  });
  const { width, height } = graph.graph() as { width: number; height: number };
  return {
    width,
    height,
    nodes: features.map(({ name }) => ({
      name,
      x: centreOf(name).x - NODE.width / 2,
      y: centreOf(name).y - NODE.height / 2,
    })),
    edges: routes.map(({ need, way }) => {
      const rivals = routes.filter((each) => each.need.to === need.to).map((each) => each.way);
      return { ...need, path: pathThrough([...way, landingOf(way, rivals, centreOf(need.to))]) };
    }),
  };
}

/** Arrows that share a node arrive one above the other, or their heads would merge. */
function landingOf(way: readonly Point[], ways: readonly (readonly Point[])[], { x, y }: Point): Point {
  const place = ways.toSorted((a, b) => (a.at(-1)?.y ?? 0) - (b.at(-1)?.y ?? 0)).indexOf(way);
  const spacing = Math.min(ARROWHEAD + 2, (NODE.height - 4) / ways.length);
  return { x: x + ARROWHEAD, y: y + (place - (ways.length - 1) / 2) * spacing };
}

/** From right to left: level across each column, and curved between them. */
function pathThrough(centres: readonly Point[]): string {
  const half = NODE.width / 2;
  return centres
    .map(({ x, y }, index) => {
      const last = centres[index - 1];
      if (!last) return `M${x - half},${y}`;
      const middle = (last.x + x) / 2;
      return `C${middle},${last.y} ${middle},${y} ${x + half},${y}${index < centres.length - 1 ? `H${x - half}` : ''}`;
    })
    .join('');
}
