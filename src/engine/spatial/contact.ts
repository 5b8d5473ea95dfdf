import type { Vector } from './transform.js';

/** Where a swept shape first meets another. */
export interface Contact {
  /** How far it travelled. */
  readonly distance: number;
  readonly point: Vector;
  /** Out of what was hit. When the two are so deep in each other that there is no nearest way out, it is the way of travel. */
  readonly normal: Vector;
  readonly isPenetrating: boolean;
}
