import { expect, it } from 'vitest';
import { foreseeFirings } from './foresight.js';

it.each([
  ['repeat', 1000, 101],
  ['only wait', undefined, 1001],
])('reads few of a crowd of timers that %s, however many there are', (_, periodUs, most) => {
  let read = 0;
  const timer = { kind: { periodOf: () => (read += 1) && periodUs }, deadline: { atUs: 0 } };
  expect(foreseeFirings(Array(100_000).fill(timer), 1e12, 100_000)).toBe(0);
  expect(read).toBe(most);
});
