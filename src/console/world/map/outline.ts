/** The ground that a collider or a search's shape covers, seen from above. */
import type { Rotation, Vector } from '../../../client/index.js';
import type { Point } from '../../scene/draw-looks.js';

/** A polygon, clockwise on the screen, grown by a radius. One corner makes a circle. */
export interface Outline {
  readonly corners: readonly Point[];
  readonly radius: number;
}

/** As the `shapes` of a targeting request have it. A trace's is swept from `center` to `end`. */
export interface Solid {
  readonly shape: string;
  readonly center: Vector;
  readonly end?: Vector;
  readonly forward: Vector;
  readonly up: Vector;
  readonly radius?: number;
  readonly halfHeight?: number;
  readonly halfExtents?: Vector;
  readonly halfAngle?: number;
}

const RIM_CORNERS = 48;
const CAP_RINGS = 12;
const DEGREE = Math.PI / 180;

export function headingOf({ pitch, yaw, roll }: Rotation): Pick<Solid, 'forward' | 'up'> {
  const turn = (x: number, y: number, z: number): Vector => {
    const rolled = rotate(y, z, -roll);
    const pitched = rotate(x, rolled.y, pitch);
    return { ...rotate(pitched.x, rolled.x, yaw), z: pitched.y };
  };
  return { forward: turn(1, 0, 0), up: turn(0, 0, 1) };
}

function rotate(x: number, y: number, degrees: number): Point {
  const [sine, cosine] = [Math.sin(degrees * DEGREE), Math.cos(degrees * DEGREE)];
  return { x: x * cosine - y * sine, y: x * sine + y * cosine };
}

export function outlineOf(solid: Solid): Outline {
  const { shape, center, end, forward, radius = 0, halfAngle = 0 } = solid;
  // A level cone may be wider than a half, which no hull can show.
  if (shape === 'Cone' && Math.abs(forward.z) < 1e-6) {
    const rim = spread(RIM_CORNERS, (share) => {
      const { x, y } = rotate(forward.x, forward.y, (2 * share - 1) * halfAngle);
      return { x: center.x + x * radius, y: center.y + y * radius };
    });
    return { corners: halfAngle < 180 ? [center, ...rim] : rim, radius: 0 };
  }
  const corners = extremesOf(solid).flatMap((local) =>
    (end ? [center, end] : [center]).map((from) => place(local, from, solid)),
  );
  return { corners: hullOf(corners), radius: shape === 'Sphere' || shape === 'Capsule' ? radius : 0 };
}

/** In the solid's own frame. */
function extremesOf({ shape, radius = 0, halfHeight = 0, halfExtents, halfAngle = 0 }: Solid): Vector[] {
  const sides = [-1, 1];
  const ring = (size: number): Point[] => spread(RIM_CORNERS, (share) => rotate(size, 0, 360 * share));
  if (shape === 'Box' && halfExtents) {
    const { x, y, z } = halfExtents;
    return sides.flatMap((a) => sides.flatMap((b) => sides.map((c) => ({ x: a * x, y: b * y, z: c * z }))));
  }
  if (shape === 'Capsule')
    return sides.map((side) => ({ x: 0, y: 0, z: side * Math.max(0, halfHeight - radius) }));
  if (shape === 'Cylinder')
    return sides.flatMap((side) => ring(radius).map((each) => ({ ...each, z: side * halfHeight })));
  const middle = { x: 0, y: 0, z: 0 };
  if (shape !== 'Cone') return [middle];
  const cap = spread(CAP_RINGS, (share) => rotate(radius, 0, halfAngle * share));
  return [middle, ...cap.flatMap(({ x, y }) => ring(y).map((each) => ({ x, y: each.x, z: each.y })))];
}

function spread<Item>(steps: number, at: (share: number) => Item): Item[] {
  return Array.from({ length: steps + 1 }, (_, index) => at(index / steps));
}

function place({ x, y, z }: Vector, from: Point, { forward, up }: Solid): Point {
  const right = { x: up.y * forward.z - up.z * forward.y, y: up.z * forward.x - up.x * forward.z };
  return {
    x: from.x + x * forward.x + y * right.x + z * up.x,
    y: from.y + x * forward.y + y * right.y + z * up.y,
  };
}

/** Above 0 when the point is to the right of the line, on the screen. */
function sideOf(from: Point, to: Point, point: Point): number {
  return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

/** Andrew's monotone chain. */
function hullOf(points: readonly Point[]): Point[] {
  const half = (sorted: readonly Point[]): Point[] => {
    const chain: Point[] = [];
    for (const point of sorted) {
      for (let [a, b] = chain.slice(-2); a && b && sideOf(a, b, point) <= 0; [a, b] = chain.slice(-2))
        chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  };
  const sorted = points.toSorted((a, b) => a.x - b.x || a.y - b.y);
  const [first, last] = [sorted[0], sorted.at(-1)];
  if (first?.x === last?.x && first?.y === last?.y) return sorted.slice(0, 1);
  return [...half(sorted), ...half(sorted.toReversed())];
}

/** How far a point is outside a convex outline, or 0. */
export function gapTo({ corners, radius }: Outline, point: Point): number {
  let [nearest, isInside] = [Infinity, corners.length > 2];
  for (const [index, from] of corners.entries()) {
    const to = corners[(index + 1) % corners.length] ?? from;
    const [dx, dy, px, py] = [to.x - from.x, to.y - from.y, point.x - from.x, point.y - from.y];
    const share = Math.min(1, Math.max(0, (px * dx + py * dy) / (dx * dx + dy * dy) || 0));
    nearest = Math.min(nearest, Math.hypot(px - share * dx, py - share * dy));
    isInside &&= sideOf(from, to, point) >= 0;
  }
  return isInside ? 0 : Math.max(0, nearest - radius);
}

/** Begins a path round it, moved by `by`, and `margin` outside it. */
export function traceOutline(
  context: CanvasRenderingContext2D,
  outline: Outline,
  by: Point,
  margin = 0,
): void {
  const { corners } = outline;
  const radius = outline.radius + margin;
  const outwards = (from: Point, to: Point): number => Math.atan2(from.x - to.x, to.y - from.y);
  context.beginPath();
  for (const [index, corner] of corners.entries()) {
    const [before = corner, after = corner] = [corners.at(index - 1), corners[(index + 1) % corners.length]];
    const [x, y] = [corner.x + by.x, corner.y + by.y];
    if (radius === 0) context.lineTo(x, y);
    else if (corners.length === 1) context.arc(x, y, radius, 0, 2 * Math.PI);
    else {
      const start = outwards(before, corner);
      // Rounding can turn a straight corner into nearly a full circle.
      const turn = (outwards(corner, after) - start + 2 * Math.PI) % (2 * Math.PI);
      context.arc(x, y, radius, start, start + (turn > 1.5 * Math.PI ? 0 : turn));
    }
  }
  context.closePath();
}
