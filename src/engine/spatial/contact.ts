import { TOUCHING } from './body.js';
import type { Vector } from './transform.js';

/** Of a sweep towards its contact. */
export const MOST_STEPS = 64;
/** A gap that closes more slowly than this, for each unit travelled, is not closing. */
export const SLIDING = 1e-9;

/** Where a swept shape first meets another. */
export interface Contact {
  /** How far it travelled. */
  readonly distance: number;
  readonly point: Vector;
  /** Out of what was hit. When the two are so deep in each other that there is no nearest way out, it is the way of travel. */
  readonly normal: Vector;
  readonly isPenetrating: boolean;
}

/** A shape that starts just touching has arrived only if it pushes inwards. */
export function hasArrived(step: number, gap: number, closing: number): boolean {
  return gap <= TOUCHING && (step > 0 || closing > SLIDING);
}

/** The distance to try next, or Infinity if the gap cannot close within `length`. */
export function nextStep(distance: number, gap: number, closing: number, length: number): number {
  if (closing <= SLIDING) return Infinity;
  const next = distance + gap / closing;
  return next > length + TOUCHING ? Infinity : Math.min(next, length);
}

/** One more step after arriving costs nothing, and makes a clean figure come out clean. */
export function lastStep(distance: number, gap: number, closing: number, length: number): number {
  return closing < 0.1 ? distance : Math.max(0, Math.min(length, distance + gap / closing));
}
