import { expect, test } from 'vitest';
import { ARROWHEAD, chooseNodes, draw, MOST_RELATIVES, NODE } from './graph-layout.js';

const feature = (name: string, ...needs: string[]) => ({
  name,
  dependencies: needs.map((need) => ({ name: need, activate: false, optional: false })),
});

test('a large project is cut down to the relatives of the selected feature, nearest first', () => {
  const chain = Array.from({ length: 500 }, (_, index) => feature(`F${index}`, `F${index - 1}`));

  const names = chooseNodes([...chain, feature('Sibling', 'F249')], 'F250').map(({ name }) => name);

  expect(names).toHaveLength(MOST_RELATIVES + 1);
  expect(names.slice(0, 5)).toEqual(['F250', 'F249', 'F251', 'F248', 'F252']);
  expect(names).not.toContain('Sibling');
});

test('a dependency stands left of what needs it, whatever their names', () => {
  const { nodes, edges } = draw(
    chooseNodes([feature('__proto__'), feature('constructor', '__proto__', 'Missing')], undefined),
  );

  expect(nodes[0]!.x + NODE.width).toBeLessThan(nodes[1]!.x);
  expect(edges).toMatchObject([{ from: 'constructor', to: '__proto__' }]);
});

test('arrows at one node have room for their heads', () => {
  const { edges } = draw([feature('Core'), ...['A', 'B', 'C'].map((name) => feature(name, 'Core'))]);

  const [top, middle, bottom] = edges.map(({ path }) => Number(path.split(',').at(-1))).sort((a, b) => a - b);
  expect(Math.min(middle! - top!, bottom! - middle!)).toBeGreaterThan(ARROWHEAD);
});

test('a cycle is drawn too', () => {
  const { edges } = draw([feature('A', 'B'), feature('B', 'A'), feature('C', 'C')]);

  expect(edges.map(({ path }) => path)).toEqual(Array(3).fill(expect.stringMatching(/^[MCH\d., -]+$/)));
});
