import { expect, it } from 'vitest';
import { resolveRedirects } from './tag-redirects.js';

const redirects = (...pairs: string[]) => pairs.map((pair) => ({ from: pair[0]!, to: pair[1]! }));

it('follows chains in any order and letter case, and takes the first of two redirects', () => {
  const { targets } = resolveRedirects(redirects('BC', 'Ab', 'CD', 'AZ'));
  expect(Object.fromEntries(targets)).toEqual({ A: 'D', B: 'D', C: 'D' });
});

it('drops the redirects that lead into a loop', () => {
  const { targets, looping } = resolveRedirects(redirects('AB', 'BA', 'CA', 'DD', 'XY'));
  expect(targets.names()).toEqual(['X']);
  expect(looping.map(({ from }) => from)).toEqual(['A', 'B', 'C', 'D']);
});
