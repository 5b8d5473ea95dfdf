import { closestPair, movedTo, TOUCHING, type Body } from './body.js';
import { boxesTouch, sweepBox } from './box-pairs.js';
import { hasArrived, lastStep, MOST_STEPS, nextStep, type Contact } from './contact.js';
import { isStanding, standingTouch, sweepStanding } from './standing-pairs.js';
import type { Vector } from './transform.js';
import { along, distanceBetween, dot, lengthOf, scale, subtract } from './vector.js';

export function bodiesTouch(first: Body, second: Body): boolean {
  if (isStanding(first) && isStanding(second)) return standingTouch(first, second);
  if (first.core === 'box' && second.core === 'box') return boxesTouch(first, second);
  return distanceBetween(...closestPair(first, second)) <= first.radius + second.radius + TOUCHING;
}

/**
 * Moves a body along a unit vector until it meets another. One that starts just touching, and slides or leaves,
 * does not hit. The gap between convex shapes is a convex function of the distance travelled, so Newton's steps
 * never pass the contact, and once the gap stops closing there is none.
 */
export function sweep(moving: Body, direction: Vector, length: number, target: Body): Contact | undefined {
  if (target.core === 'box' && moving.core !== 'segment' && moving.radius === 0)
    return sweepBox(moving, direction, length, target);
  if (isStanding(moving) && isStanding(target)) return sweepStanding(moving, direction, length, target);
  let distance = 0;
  let normal = direction;
  for (let step = 0; step < MOST_STEPS; step += 1) {
    const [near, far] = closestPair(
      step === 0 ? moving : movedTo(moving, along(moving.center, direction, distance)),
      target,
    );
    const apart = subtract(near, far);
    const coreGap = lengthOf(apart);
    const gap = coreGap - moving.radius - target.radius;
    const haveCoresMet = coreGap <= TOUCHING / 10;
    if (!haveCoresMet) normal = scale(apart, 1 / coreGap);
    const closing = -dot(direction, normal);
    const isPenetrating = step === 0 && (gap < -TOUCHING || haveCoresMet);
    if (isPenetrating || hasArrived(step, gap, closing)) {
      const point = along(far, normal, Math.min(coreGap, target.radius));
      const exact = isPenetrating ? distance : lastStep(distance, gap, closing, length);
      return { distance: exact, point, normal, isPenetrating };
    }
    distance = nextStep(distance, gap, closing, length);
    if (distance === Infinity) return undefined;
  }
  return undefined;
}
