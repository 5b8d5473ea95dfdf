import * as z from 'zod';

export const MICROSECONDS_PER_SECOND = 1_000_000;

/** About 127 years. Twice this is still a whole number, so a deadline can always be added to the time. */
export const LONGEST_SECONDS = 4_000_000_000;

export const secondsSchema = z.number().min(0).max(LONGEST_SECONDS);

export function toMicroseconds(seconds: number): number {
  return Math.round(seconds * MICROSECONDS_PER_SECOND);
}

export function toSeconds(microseconds: number): number {
  return microseconds / MICROSECONDS_PER_SECOND;
}
