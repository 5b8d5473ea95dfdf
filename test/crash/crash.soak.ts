import { expect, it } from 'vitest';
import { checkHistory } from './check-history.js';
import { drive, oneServer } from './drive.js';

// Each round has a new database and the next seed, so one that fails can be run again alone.
const KILLS_IN_A_ROUND = 20;

function wholeNumber(name: string, byDefault: number): number {
  const value = Number(process.env[name] ?? byDefault);
  if (!Number.isSafeInteger(value) || value < 1) throw new Error(`${name} must be a whole number from 1 up`);
  return value;
}

const [total, firstSeed] = [wholeNumber('SOAK_KILLS', 1000), wholeNumber('SOAK_SEED', 1)];
const rounds = Array.from({ length: Math.ceil(total / KILLS_IN_A_ROUND) }, (_, round) => ({
  seed: firstSeed + round,
  kills: Math.min(KILLS_IN_A_ROUND, total - round * KILLS_IN_A_ROUND),
}));

it.each(rounds)('keeps every guarantee through $kills kills with seed $seed', async (plan) => {
  const { history, counts } = await drive([oneServer()], plan);
  const violations = checkHistory(history);
  process.stdout.write(`${JSON.stringify({ ...plan, ...counts, violations: violations.length })}\n`);
  expect(violations).toEqual([]);
});
