import type { Point } from '../../scene/draw-looks.js';

export interface Bounds {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

/** A point, and how far something reaches from it along each axis. */
export interface Spot extends Point {
  readonly across: number;
  readonly down: number;
}

const SMALLEST_SCALE = 1e-7;
const LARGEST_SCALE = 20;
const FIT_MARGIN_PX = 36;
const LEAST_FITTED_CM = 1200;

/** Which part of the world a canvas shows. Screen points are in CSS pixels from its top left. */
export class Camera {
  /** The world's point in the middle. */
  x = 0;
  y = 0;
  /** Pixels to a centimetre. */
  scale = 0.3;
  width = 0;
  height = 0;

  get bounds(): Bounds {
    const [across, down] = [this.width / 2 / this.scale, this.height / 2 / this.scale];
    return { left: this.x - across, top: this.y - down, right: this.x + across, bottom: this.y + down };
  }

  /** A round length, in centimetres, that takes 40 to 100 pixels. */
  get gridStep(): number {
    const least = 40 / this.scale;
    const decade = 10 ** Math.floor(Math.log10(least));
    return decade * ([1, 2, 5].find((factor) => factor * decade >= least) ?? 10);
  }

  toWorld({ x, y }: Point): Point {
    return { x: this.x + (x - this.width / 2) / this.scale, y: this.y + (y - this.height / 2) / this.scale };
  }

  shows({ x, y }: Point): boolean {
    const { left, top, right, bottom } = this.bounds;
    return x >= left && x <= right && y >= top && y <= bottom;
  }

  /** Moves the picture by so many pixels. */
  pan(across: number, down: number): void {
    this.x -= across / this.scale;
    this.y -= down / this.scale;
  }

  /** What is under the screen point stays there. */
  zoom(factor: number, about: Point = { x: this.width / 2, y: this.height / 2 }): void {
    const before = this.toWorld(about);
    this.scale = bounded(this.scale * factor);
    const after = this.toWorld(about);
    this.x += before.x - after.x;
    this.y += before.y - after.y;
  }

  /** Takes in all of them, or else the world's origin. */
  fit(spots: readonly Spot[]): void {
    let [left, top, right, bottom] =
      spots.length > 0 ? [Infinity, Infinity, -Infinity, -Infinity] : [0, 0, 0, 0];
    for (const { x, y, across, down } of spots) {
      [left, top] = [Math.min(left, x - across), Math.min(top, y - down)];
      [right, bottom] = [Math.max(right, x + across), Math.max(bottom, y + down)];
    }
    const scaleFor = (pixels: number, length: number): number =>
      Math.max(1, pixels - Math.min(2 * FIT_MARGIN_PX, pixels / 8)) / Math.max(length, LEAST_FITTED_CM);
    this.x = left / 2 + right / 2;
    this.y = top / 2 + bottom / 2;
    this.scale = bounded(Math.min(scaleFor(this.width, right - left), scaleFor(this.height, bottom - top)));
  }
}

function bounded(scale: number): number {
  return Math.min(LARGEST_SCALE, Math.max(SMALLEST_SCALE, scale));
}
