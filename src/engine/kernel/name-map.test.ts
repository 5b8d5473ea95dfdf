import { expect, test } from 'vitest';
import { NameMap } from './name-map.js';

test('setting or deleting a name in one spelling does so in all', () => {
  const map = new NameMap([['Fire', 1]]);
  map.set('FIRE', 2);
  expect(['Fire', 'FIRE', 'fire'].map((name) => map.get(name))).toEqual([2, 2, 2]);
  map.delete('fire');
  expect(['Fire', 'FIRE'].map((name) => map.get(name))).toEqual([undefined, undefined]);
});
