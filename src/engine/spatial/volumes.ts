/** The shapes that only areas have: the cylinder and the cone. Each is worked on in its own frame. */
import { closestOnCore, nearestOnSegment, TOUCHING, type Body } from './body.js';
import { ZERO_VECTOR, type Vector } from './transform.js';
import {
  along,
  cosine,
  distanceBetween,
  dot,
  lengthOf,
  normalise,
  scale,
  sine,
  subtract,
  toLocal,
  UPRIGHT,
  type Axes,
} from './vector.js';

const MOST_SAMPLES = 2048;

export interface Volume {
  readonly center: Vector;
  readonly axes: Axes;
  /** Of a sphere about its centre that holds it. */
  readonly reach: number;
  readonly isConvex: boolean;
  closestTo(this: void, point: Vector): Vector;
  /** Any of its points on the plane at `offset` along a unit normal, if the plane cuts it. */
  pointOnPlane(normal: Vector, offset: number): Vector | undefined;
}

export function cylinderAt(center: Vector, axes: Axes, radius: number, halfHeight: number): Volume {
  const onRim = (x: number, y: number, z: number, most: number): Vector => {
    const across = Math.hypot(x, y);
    const factor = across > 0 ? Math.min(most, radius / across) : 0;
    return { x: x * factor, y: y * factor, z };
  };
  return {
    center,
    axes,
    reach: Math.hypot(radius, halfHeight),
    isConvex: true,
    closestTo: ({ x, y, z }) => onRim(x, y, Math.max(-halfHeight, Math.min(halfHeight, z)), 1),
    pointOnPlane: (normal, offset) =>
      cutBy(normal, offset, ({ x, y, z }) => onRim(x, y, Math.sign(z) * halfHeight, Infinity)),
  };
}

/** A sector of a sphere about its own X. Past 90 degrees it is a sphere with a cone taken out of its back. */
export function coneAt(center: Vector, axes: Axes, radius: number, halfAngle: number): Volume {
  const [sin, cos] = [sine(halfAngle), cosine(halfAngle)];
  const isWithinAngle = (v: Vector): boolean => v.x >= cos * lengthOf(v);
  const edgeToward = ({ y, z }: Vector): Vector => {
    const across = Math.hypot(y, z);
    return across > 0 ? { x: cos, y: (sin * y) / across, z: (sin * z) / across } : { x: cos, y: sin, z: 0 };
  };
  const closestTo = (point: Vector): Vector => {
    if (isWithinAngle(point))
      return lengthOf(point) <= radius ? point : scale(point, radius / lengthOf(point));
    const edge = edgeToward(point);
    return scale(edge, Math.max(0, Math.min(radius, dot(point, edge))));
  };
  const furthest = (direction: Vector): Vector => {
    const ray = isWithinAngle(direction) ? direction : edgeToward(direction);
    return dot(ray, direction) > 0 ? scale(ray, radius) : ZERO_VECTOR;
  };
  // If any of the circle in which a plane cuts the sphere is outside the missing cone, its most forward point is.
  const mostForwardOnPlane = (normal: Vector, offset: number): Vector | undefined => {
    if (Math.abs(offset) > radius) return undefined;
    const forward = normalise(along(UPRIGHT[0], normal, -normal.x)) ?? UPRIGHT[1];
    const point = along(scale(normal, offset), forward, Math.sqrt(radius ** 2 - offset ** 2));
    return distanceBetween(point, closestTo(point)) <= TOUCHING ? point : undefined;
  };
  const isConvex = halfAngle <= 90;
  return {
    center,
    axes,
    reach: radius,
    isConvex,
    closestTo,
    pointOnPlane: isConvex ? (normal, offset) => cutBy(normal, offset, furthest) : mostForwardOnPlane,
  };
}

/** For a convex shape: the line between its two furthest points crosses every plane that cuts it. */
function cutBy(normal: Vector, offset: number, furthest: (direction: Vector) => Vector): Vector | undefined {
  const [low, high] = [furthest(scale(normal, -1)), furthest(normal)];
  const [from, to] = [dot(low, normal), dot(high, normal)];
  if (offset < from - TOUCHING || offset > to + TOUCHING) return undefined;
  return along(low, subtract(high, low), to > from ? (offset - from) / (to - from) : 0);
}

export function volumeTouches(volume: Volume, body: Body): boolean {
  const center = toLocal(volume.axes, subtract(body.center, volume.center));
  const [forward, right, up] = body.axes;
  const local: Body = {
    ...body,
    center,
    axes: [toLocal(volume.axes, forward), toLocal(volume.axes, right), toLocal(volume.axes, up)],
  };
  if (body.core === 'box') return touchesBox(volume, local);
  return touchesSegment(volume, center, local.axes[2], body.half.z, body.radius);
}

function touchesSegment(volume: Volume, center: Vector, axis: Vector, half: number, radius: number): boolean {
  const gapAt = (point: Vector): number =>
    distanceBetween(point, volume.closestTo(point)) - radius - TOUCHING;
  if (half === 0) return gapAt(center) <= 0;
  // Only the stretch within reach matters, and cutting the rest off keeps a huge edge precise.
  const nearest = -dot(center, axis);
  const chord = Math.sqrt(
    (volume.reach + radius + TOUCHING / 2) ** 2 - lengthOf(along(center, axis, nearest)) ** 2,
  );
  const [from, to] = [Math.max(-half, nearest - chord), Math.min(half, nearest + chord)];
  if (!(from <= to)) return false;
  if (volume.isConvex)
    return (
      gapAt(
        nearestOnSegment(along(center, axis, (from + to) / 2), axis, (to - from) / 2, volume.closestTo),
      ) <= 0
    );

  // The gap shrinks no faster than one moves, so a step as long as the gap passes over nothing.
  const shortestStep = Math.max(TOUCHING, (to - from) / MOST_SAMPLES);
  for (let offset = from; offset < to;) {
    const gap = gapAt(along(center, axis, offset));
    if (gap <= 0) return true;
    offset += Math.max(gap, shortestStep);
  }
  return gapAt(along(center, axis, to)) <= 0;
}

/** The volume lies in the box, or meets one of its edges, or else pokes through the middle of a face. */
function touchesBox(volume: Volume, box: Body): boolean {
  const holds = (point: Vector | undefined): boolean =>
    point !== undefined && distanceBetween(point, closestOnCore(box, point)) <= 2 * TOUCHING;
  if (distanceBetween(ZERO_VECTOR, closestOnCore(box, ZERO_VECTOR)) > volume.reach + TOUCHING) return false;
  if (holds(ZERO_VECTOR)) return true;
  const sides = box.axes.map((axis, index) => ({
    axis,
    half: [box.half.x, box.half.y, box.half.z][index] ?? 0,
  }));
  return sides.some(({ axis, half }, index) => {
    const [second, third] = sides.filter((_, other) => other !== index);
    if (!second || !third) return false;
    return [-1, 1].some(
      (sign) =>
        holds(volume.pointOnPlane(axis, dot(box.center, axis) + sign * half)) ||
        [-1, 1].some((other) =>
          touchesSegment(
            volume,
            along(along(box.center, second.axis, sign * second.half), third.axis, other * third.half),
            axis,
            half,
            0,
          ),
        ),
    );
  });
}
