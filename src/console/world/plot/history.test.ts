import { expect, it } from 'vitest';
import { tableOf } from './history.js';

const changes = [
  { time: 1, attribute: 'Health', previous: 100, current: 90 },
  { time: 2, attribute: 'Shield', previous: 5, current: 0 },
  { time: 4, attribute: 'Health', previous: 90, current: 70 },
];
const now = new Map([
  ['Health', 70],
  ['Mana', 30],
]);

it.each([
  [0, [0, 1, 4, 6], [100, 90, 70, 70]],
  [3, [3, 4, 6], [90, 70, 70]],
  [5, [5, 6], [70, 70]],
])('starts at %d s with the value that held then', (from, times, health) => {
  expect(tableOf(changes, now, { from, to: 6 })).toEqual([times, health, times.map(() => 30)]);
});
