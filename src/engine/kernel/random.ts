import * as z from 'zod';

const wordSchema = z.int32();

export const randomStateSchema = z.tuple([wordSchema, wordSchema, wordSchema, wordSchema]);

export type RandomState = z.output<typeof randomStateSchema>;

const WORD = 2 ** 32;
const WARM_UP_ROUNDS = 15;

export function seedRandom(seed: number): RandomState {
  const state: RandomState = [0, seed | 0, Math.floor(seed / WORD) | 0, 1];
  for (let round = 0; round < WARM_UP_ROUNDS; round += 1) nextRandom(state);
  return state;
}

/** The next number in [0, 1), by Doty-Humphrey's SFC32. It needs only 32-bit integers, so every runtime agrees. */
export function nextRandom(state: RandomState): number {
  const [a, b, c, counter] = state;
  const output = (a + b + counter) | 0;
  state[0] = b ^ (b >>> 9);
  state[1] = (c + (c << 3)) | 0;
  state[2] = (((c << 21) | (c >>> 11)) + output) | 0;
  state[3] = (counter + 1) | 0;
  return (output >>> 0) / WORD;
}
