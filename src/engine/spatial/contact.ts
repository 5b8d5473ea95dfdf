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
