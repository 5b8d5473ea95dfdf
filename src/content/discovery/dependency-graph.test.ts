import fc from 'fast-check';
import { expect, it } from 'vitest';
import { allDependencies, findLoops, groupInDependencyOrder } from './dependency-graph.js';

const graph = (edges: number[][]) =>
  edges.map((targets, index) => ({
    name: `F${index}`,
    dependencies: targets.map((to) => ({ name: `F${to}` })),
  }));

it('finds a loop for exactly those that reach themselves, and puts dependencies first', () => {
  const edges = fc.array(fc.array(fc.nat(7), { maxLength: 3 }), { minLength: 8, maxLength: 8 });
  fc.assert(
    fc.property(edges.map(graph), (nodes) => {
      const loops = findLoops(nodes);
      const groups = groupInDependencyOrder(nodes);
      const rank = (name: string) => groups.findIndex((group) => group.some((node) => node.name === name));
      const reaches = (from: string, to: string) =>
        allDependencies(nodes[Number(from[1])]!, (name) => nodes[Number(name[1])]).has(to);
      for (const { name, dependencies } of nodes) {
        expect(loops.has(name)).toBe(reaches(name, name));
        for (const next of dependencies) {
          expect(Math.sign(rank(name) - rank(next.name))).toBe(reaches(next.name, name) ? 0 : 1);
        }
      }
    }),
    { seed: 7, numRuns: 300 },
  );
});

it('handles a chain and a ring far deeper than the stack', () => {
  const size = 30_000;
  const chain = graph(Array.from({ length: size }, (_, index) => [index + 1]));
  expect(groupInDependencyOrder(chain)[0]).toEqual([chain.at(-1)]);
  const ring = graph(Array.from({ length: size }, (_, index) => [(index + 1) % size]));
  expect(findLoops(ring).get('F5')).toMatch(/^30000 features, among them F0, F1/);
});
