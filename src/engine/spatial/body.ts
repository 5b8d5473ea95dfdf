import { ZERO_VECTOR, type Vector } from './transform.js';
import {
  add,
  along,
  distanceBetween,
  dot,
  subtract,
  toLocal,
  toWorld,
  UPRIGHT,
  type Axes,
} from './vector.js';

/** Shapes closer than this touch. It is a few rounding errors at the edge of the world. */
export const TOUCHING = 1e-6;

const BISECTIONS = 64;

/** Every point within `radius` of a core: a point for a sphere, a segment along its own Z for a capsule, or a box. */
export interface Body {
  readonly core: 'point' | 'segment' | 'box';
  readonly center: Vector;
  readonly axes: Axes;
  /** Of the core. */
  readonly half: Vector;
  readonly radius: number;
}

export function sphereAt(center: Vector, radius: number): Body {
  return { core: 'point', center, axes: UPRIGHT, half: ZERO_VECTOR, radius };
}

/** `halfHeight` includes the cap, so one that is no more than the radius makes a sphere. */
export function capsuleAt(center: Vector, axes: Axes, radius: number, halfHeight: number): Body {
  return halfHeight <= radius
    ? sphereAt(center, radius)
    : { core: 'segment', center, axes, half: { x: 0, y: 0, z: halfHeight - radius }, radius };
}

export function boxAt(center: Vector, axes: Axes, half: Vector): Body {
  return { core: 'box', center, axes, half, radius: 0 };
}

export function movedTo({ core, axes, half, radius }: Body, center: Vector): Body {
  return { core, center, axes, half, radius };
}

/** How far it reaches from its centre along a unit vector. */
export function reachAlong({ axes, half, radius }: Body, direction: Vector): number {
  return (
    radius +
    half.x * Math.abs(dot(axes[0], direction)) +
    half.y * Math.abs(dot(axes[1], direction)) +
    half.z * Math.abs(dot(axes[2], direction))
  );
}

/** Half the size of its bounding box. */
export function extentsOf(body: Body): Vector {
  const { half, radius } = body;
  if (body.axes === UPRIGHT) return { x: radius + half.x, y: radius + half.y, z: radius + half.z };
  return {
    x: reachAlong(body, UPRIGHT[0]),
    y: reachAlong(body, UPRIGHT[1]),
    z: reachAlong(body, UPRIGHT[2]),
  };
}

const limit = (value: number, half: number): number => Math.max(-half, Math.min(half, value));

/** A point inside the core comes back as it is, so that its distance is exactly 0. */
export function closestOnCore({ core, center, axes, half }: Body, point: Vector): Vector {
  if (core === 'point') return center;
  const local = toLocal(axes, subtract(point, center));
  const inside = { x: limit(local.x, half.x), y: limit(local.y, half.y), z: limit(local.z, half.z) };
  if (inside.x === local.x && inside.y === local.y && inside.z === local.z) return point;
  return add(center, axes === UPRIGHT ? inside : toWorld(axes, inside));
}

/** 0 from inside. */
export function distanceToSurface(body: Body, point: Vector): number {
  return Math.max(0, distanceBetween(point, closestOnCore(body, point)) - body.radius);
}

/** The point of a segment that is nearest to a convex shape. Distance to such a shape falls and then rises, so halving finds it. */
export function nearestOnSegment(
  center: Vector,
  axis: Vector,
  half: number,
  closestTo: (point: Vector) => Vector,
): Vector {
  const slopeAt = (offset: number): number => {
    const point = along(center, axis, offset);
    return dot(subtract(point, closestTo(point)), axis);
  };
  let [low, high] = [-half, half];
  if (slopeAt(low) > 0) high = low;
  else if (slopeAt(high) < 0) low = high;
  for (let round = 0; round < BISECTIONS && high - low > 1e-10; round += 1) {
    const middle = (low + high) / 2;
    const slope = slopeAt(middle);
    if (slope >= 0) high = middle;
    if (slope <= 0) low = middle;
  }
  return along(center, axis, (low + high) / 2);
}

/** The nearest points of two cores, which must not both be boxes. */
export function closestPair(first: Body, second: Body): [onFirst: Vector, onSecond: Vector] {
  if (first.core === 'point') return [first.center, closestOnCore(second, first.center)];
  if (second.core === 'point') return [closestOnCore(first, second.center), second.center];
  if (first.core === 'box') return closestPair(second, first).reverse() as [Vector, Vector];
  // Two upright capsules are the commonest pair of all, and for parallel segments one projection each way is exact.
  const onFirst =
    second.core === 'segment' && first.axes === second.axes
      ? closestOnCore(first, second.center)
      : nearestOnSegment(first.center, first.axes[2], first.half.z, (point) => closestOnCore(second, point));
  return [onFirst, closestOnCore(second, onFirst)];
}
