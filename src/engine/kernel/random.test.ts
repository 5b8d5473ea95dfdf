import { expect, test } from 'vitest';
import { nextRandom, randomStateSchema, seedRandom } from './random.js';

test('every seed has its own numbers, even beyond 32 bits', () => {
  const seeds = [0, 1, -1, 2 ** 32, 2 ** 32 + 1, Number.MAX_SAFE_INTEGER];
  expect(new Set(seeds.map((seed) => nextRandom(seedRandom(seed)))).size).toBe(seeds.length);
});

test('a stored state goes on where it left off', () => {
  const state = seedRandom(7);
  for (let round = 0; round < 100; round += 1) {
    const copy = randomStateSchema.parse(JSON.parse(JSON.stringify(state)));
    expect(nextRandom(copy)).toBe(nextRandom(state));
  }
});

test('the numbers spread evenly from 0 to below 1', () => {
  const state = seedRandom(0);
  const tenths = Array.from({ length: 10 }, () => 0);
  for (let round = 0; round < 100_000; round += 1) tenths[Math.floor(nextRandom(state) * 10)]! += 1;
  expect(tenths.map((count) => Math.round(count / 1000))).toEqual(Array.from({ length: 10 }, () => 10));
});
