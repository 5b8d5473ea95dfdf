import { expect, test } from 'vitest';
import { createCurve } from './curve.js';

const POINTS = { 10: 20, 0.5: 2, 2.5: 10 };

test.for([
  ['Linear', [2, 6, 10, 15, 20]],
  ['Constant', [2, 2, 10, 10, 20]],
] as const)('a %s curve takes sparse keys in any order, and is flat beyond its ends', ([kind, values]) => {
  expect([-5, 1.5, 2.5, 6.25, Infinity].map(createCurve(POINTS, kind))).toEqual(values);
});

test('a cubic curve passes through its keys, and eases out of its ends', () => {
  expect([0, 0.5, 1, 1.5, 2].map(createCurve({ 0: 0, 1: 8, 2: 16 }, 'Cubic'))).toEqual([0, 3, 8, 13, 16]);
});
