import type { Vector } from './transform.js';

/** Bounds are grown by this, so that rounding never hides a contact. */
export const MARGIN = 1e-3;

/** A box that moves along a unit vector. One that stands still has a length of 0. */
export interface Probe {
  readonly center: Vector;
  readonly half: Vector;
  readonly direction: Vector;
  /** A visitor may shorten it, once nothing further away can matter. */
  length: number;
}

/** A probe as plain numbers. Vectors come in many hidden classes, which are slow to read in an inner loop. */
export class Path {
  x = NaN;
  y = NaN;
  z = NaN;
  halfX = NaN;
  halfY = NaN;
  halfZ = NaN;
  alongX = NaN;
  alongY = NaN;
  alongZ = NaN;
  /** The axis that it follows most closely, and its start and direction on that. One that stands still takes Y. */
  mainAxis: 'x' | 'y' | 'z' = 'y';
  mainStart = NaN;
  mainAlong = NaN;

  aim({ center, half, direction }: Probe): void {
    this.x = center.x;
    this.y = center.y;
    this.z = center.z;
    this.halfX = half.x + MARGIN;
    this.halfY = half.y + MARGIN;
    this.halfZ = half.z + MARGIN;
    this.alongX = direction.x;
    this.alongY = direction.y;
    this.alongZ = direction.z;
    const x = Math.abs(this.alongX);
    const y = Math.abs(this.alongY);
    const z = Math.abs(this.alongZ);
    if (y >= x && y >= z) this.#follow('y', this.y, this.alongY || 1);
    else if (x >= z) this.#follow('x', this.x, this.alongX);
    else this.#follow('z', this.z, this.alongZ);
  }

  #follow(axis: Path['mainAxis'], start: number, along: number): void {
    this.mainAxis = axis;
    this.mainStart = start;
    this.mainAlong = along;
  }

  /** Against a slot's bounds, grown by the probe's own. */
  meets(floats: Float64Array, at: number, length: number): boolean {
    const { alongX, alongY, alongZ } = this;
    const span = length / 2;
    const x = this.x - (floats[at] ?? 0);
    const y = this.y - (floats[at + 1] ?? 0);
    const reachX = this.halfX + (floats[at + 3] ?? 0);
    const reachY = this.halfY + (floats[at + 4] ?? 0);
    return (
      // Seen from above, a slanted path misses most of what its own bounds hold.
      Math.abs(x * alongY - y * alongX) <= reachX * Math.abs(alongY) + reachY * Math.abs(alongX) &&
      Math.abs(x + alongX * span) <= reachX + Math.abs(alongX) * span &&
      Math.abs(y + alongY * span) <= reachY + Math.abs(alongY) * span &&
      Math.abs(this.z - (floats[at + 2] ?? 0) + alongZ * span) <=
        this.halfZ + (floats[at + 5] ?? 0) + Math.abs(alongZ) * span
    );
  }
}
