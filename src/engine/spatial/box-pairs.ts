/** Two boxes, by the separating axis theorem. A line is a box of no size, and needs only the other's three axes. */
import { boxAt, closestOnCore, closestPair, movedTo, reachAlong, TOUCHING, type Body } from './body.js';
import type { Contact } from './contact.js';
import type { Vector } from './transform.js';
import { add, along, cross, dot, lengthOf, scale, subtract, toLocal, toWorld, type Axes } from './vector.js';

const PARALLEL = 1e-9;
const PROJECTIONS = 16;

function separatingAxes(first: Body, second: Body): readonly Vector[] {
  if (first.core === 'point' || first.axes === second.axes) return second.axes;
  const crossed = first.axes
    .flatMap((a) => second.axes.map((b) => cross(a, b)))
    .filter((axis) => lengthOf(axis) > PARALLEL);
  return [...second.axes, ...first.axes, ...crossed.map((axis) => scale(axis, 1 / lengthOf(axis)))];
}

export function boxesTouch(first: Body, second: Body): boolean {
  const apart = subtract(first.center, second.center);
  return separatingAxes(first, second).every(
    (axis) => Math.abs(dot(apart, axis)) <= reachAlong(first, axis) + reachAlong(second, axis) + TOUCHING,
  );
}

export function sweepBox(moving: Body, direction: Vector, length: number, target: Body): Contact | undefined {
  const apart = subtract(moving.center, target.center);
  let [enter, leave, shallowest] = [-Infinity, Infinity, Infinity];
  let [normal, wayOut] = [direction, direction];
  for (const axis of separatingAxes(moving, target)) {
    const reach = reachAlong(moving, axis) + reachAlong(target, axis);
    const [offset, speed] = [dot(apart, axis), dot(direction, axis)];
    const depth = reach - Math.abs(offset);
    if (depth < shallowest) [shallowest, wayOut] = [depth, scale(axis, offset < 0 ? -1 : 1)];
    if (Math.abs(speed) < PARALLEL ** 2) {
      // Sliding along a face is no hit.
      if (depth <= TOUCHING) return undefined;
      continue;
    }
    const side = speed > 0 ? -1 : 1;
    const [arrives, departs] = [(side * reach - offset) / speed, (-side * reach - offset) / speed];
    if (arrives > enter) [enter, normal] = [arrives, scale(axis, side)];
    leave = Math.min(leave, departs);
  }
  if (shallowest > TOUCHING)
    return { distance: 0, point: closestOnCore(target, moving.center), normal: wayOut, isPenetrating: true };
  const isLeaving = shallowest >= -TOUCHING && dot(direction, wayOut) > -PARALLEL;
  if (isLeaving || enter > leave || leave <= 0 || enter > length + TOUCHING) return undefined;
  const distance = Math.min(length, Math.max(0, enter));
  const center = along(moving.center, direction, distance);
  return {
    distance,
    point: moving.core === 'point' ? center : contactPoint(movedTo(moving, center), target, normal),
    normal,
    isPenetrating: false,
  };
}

/** The corner, edge or face of a box that lies furthest in a direction. */
function furthestPart({ center, axes, half }: Body, direction: Vector): Body {
  const local = toLocal(axes, direction);
  const isFlat = (part: number): boolean => Math.abs(part) < PARALLEL;
  const end = (part: number, size: number): number => (isFlat(part) ? 0 : Math.sign(part) * size);
  const span = (part: number, size: number): number => (isFlat(part) ? size : 0);
  const middle = add(
    center,
    toWorld(axes, { x: end(local.x, half.x), y: end(local.y, half.y), z: end(local.z, half.z) }),
  );
  const sizes = [span(local.x, half.x), span(local.y, half.y), span(local.z, half.z)] as const;
  const spanned = sizes.flatMap((size, index) => (size > 0 ? [index] : []));
  if (spanned.length > 1) return boxAt(middle, axes, { x: sizes[0], y: sizes[1], z: sizes[2] });
  const index = spanned[0] ?? 2;
  const turned = [1, 2, 3].map((step) => axes[(index + step) % 3]) as unknown as Axes;
  return {
    core: 'segment',
    center: middle,
    axes: turned,
    half: { x: 0, y: 0, z: sizes[index] ?? 0 },
    radius: 0,
  };
}

function contactPoint(moving: Body, target: Body, normal: Vector): Vector {
  const [front, struck] = [furthestPart(moving, scale(normal, -1)), furthestPart(target, normal)];
  if (front.core !== 'box' || struck.core !== 'box') return closestPair(front, struck)[1];
  // Two faces share a patch. Going back and forth between them ends in it.
  let point = front.center;
  for (let round = 0; round < PROJECTIONS; round += 1)
    point = closestOnCore(struck, closestOnCore(front, point));
  return point;
}
