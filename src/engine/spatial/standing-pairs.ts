/** Lines, spheres and upright capsules, which are most pairs. The rules are those of `sweep`, worked without making vectors. */
import { TOUCHING, type Body } from './body.js';
import { hasArrived, lastStep, MOST_STEPS, nextStep, type Contact } from './contact.js';
import type { Vector } from './transform.js';
import { along, UPRIGHT } from './vector.js';

export function isStanding({ core, axes }: Body): boolean {
  return core === 'point' || (core === 'segment' && axes === UPRIGHT);
}

const limit = (value: number, half: number): number => Math.max(-half, Math.min(half, value));

export function standingTouch(first: Body, second: Body): boolean {
  const x = first.center.x - second.center.x;
  const y = first.center.y - second.center.y;
  const z = Math.max(0, Math.abs(first.center.z - second.center.z) - first.half.z - second.half.z);
  return Math.sqrt(x * x + y * y + z * z) <= first.radius + second.radius + TOUCHING;
}

export function sweepStanding(
  moving: Body,
  direction: Vector,
  length: number,
  target: Body,
): Contact | undefined {
  const { x: alongX, y: alongY, z: alongZ } = direction;
  const { center } = target;
  const startX = moving.center.x - center.x;
  const startY = moving.center.y - center.y;
  const startZ = moving.center.z - center.z;
  const height = moving.half.z + target.half.z;
  const girth = moving.radius + target.radius;
  let distance = 0;
  for (let step = 0; step < MOST_STEPS; step += 1) {
    const x = startX + alongX * distance;
    const y = startY + alongY * distance;
    const above = startZ + alongZ * distance;
    const z = above - limit(above, height);
    const coreGap = Math.sqrt(x * x + y * y + z * z);
    const gap = coreGap - girth;
    const haveCoresMet = coreGap <= TOUCHING / 10;
    const closing = haveCoresMet ? -1 : -(alongX * x + alongY * y + alongZ * z) / coreGap;
    const isPenetrating = step === 0 && (gap < -TOUCHING || haveCoresMet);
    if (isPenetrating || hasArrived(step, gap, closing)) {
      const normal = haveCoresMet
        ? direction
        : { x: x / coreGap + 0, y: y / coreGap + 0, z: z / coreGap + 0 };
      const up = limit(above - limit(above, moving.half.z), target.half.z);
      const point = along(
        { x: center.x, y: center.y, z: center.z + up },
        normal,
        Math.min(coreGap, target.radius),
      );
      const exact = isPenetrating ? distance : lastStep(distance, gap, closing, length);
      return { distance: exact, point, normal, isPenetrating };
    }
    distance = nextStep(distance, gap, closing, length);
    if (distance === Infinity) return undefined;
  }
  return undefined;
}
