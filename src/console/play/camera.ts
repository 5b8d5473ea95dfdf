import type { Point } from '../scene/draw-looks.js';

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** In pixels for a centimetre. Below this, a person is a dot. */
const LEAST_SCALE = 0.2;

/** Shows the whole scene where that is legible, and otherwise the part round the player. */
export class Camera {
  scale = 1;
  /** Where the world's origin is on the canvas. */
  origin: Point = { x: 0, y: 0 };
  #focus: Point = { x: 0, y: 0 };

  /** With no focus, as while the player has no body, it stays where it was. */
  frame(view: Size, scene: Size, focus = this.#focus): void {
    const scale = Math.max(LEAST_SCALE, Math.min(view.width / scene.width, view.height / scene.height));
    const originAlong = (side: keyof Size, at: number): number => {
      const slack = Math.max(0, scene[side] * scale - view[side]) / 2;
      return view[side] / 2 - Math.max(-slack, Math.min(slack, at * scale));
    };
    this.#focus = focus;
    this.scale = scale;
    this.origin = { x: originAlong('width', focus.x), y: originAlong('height', focus.y) };
  }

  toWorld({ x, y }: Point): Point {
    return { x: (x - this.origin.x) / this.scale, y: (y - this.origin.y) / this.scale };
  }
}
