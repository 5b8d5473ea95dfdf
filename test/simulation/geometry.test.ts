// Overlaps and sweeps against Rapier's, which share no code with ours.
import RAPIER from '@dimforge/rapier3d-compat';
import { beforeAll, expect, test } from 'vitest';
import { movedTo, type Body } from '../../src/engine/spatial/body.js';
import { bodiesTouch, sweep } from '../../src/engine/spatial/sweep.js';
import { ZERO_VECTOR, type Vector } from '../../src/engine/spatial/transform.js';
import {
  add,
  along,
  cross,
  distanceBetween,
  dot,
  normalise,
  scale,
  subtract,
  UPRIGHT,
  type Axes,
} from '../../src/engine/spatial/vector.js';
import { cylinderAt, volumeTouches } from '../../src/engine/spatial/volumes.js';
import { Dice, type ShapeName } from '../fixtures/dice.js';

const TRIES = 500;
const CENTIMETRE = 1;
const COLLIDERS = ['Sphere', 'Capsule', 'Box'] as const;
const PAIRS = (['Line', ...COLLIDERS] as const).flatMap((first) =>
  COLLIDERS.map((second): [ShapeName, ShapeName] => [first, second]),
);

type Posed = readonly [shape: RAPIER.Shape, position: Vector, rotation: RAPIER.Rotation];

const metres = (centimetres: number): number => centimetres / 100;

/** Of the frame whose Y is our Z, since Rapier's capsules and cylinders stand along Y. */
function quaternionOf([x, , y]: Axes): RAPIER.Rotation {
  const z = cross(x, y);
  // Each row is the quaternion times one of its parts, and the largest part is the most precise.
  const rows = [
    { size: 1 + x.x + y.y + z.z, w: 1 + x.x + y.y + z.z, x: y.z - z.y, y: z.x - x.z, z: x.y - y.x },
    { size: 1 + x.x - y.y - z.z, w: y.z - z.y, x: 1 + x.x - y.y - z.z, y: y.x + x.y, z: z.x + x.z },
    { size: 1 - x.x + y.y - z.z, w: z.x - x.z, x: y.x + x.y, y: 1 - x.x + y.y - z.z, z: z.y + y.z },
    { size: 1 - x.x - y.y + z.z, w: x.y - y.x, x: z.x + x.z, y: z.y + y.z, z: 1 - x.x - y.y + z.z },
  ];
  const row = rows.reduce((best, next) => (next.size > best.size ? next : best));
  const by = 0.5 / Math.sqrt(row.size);
  return { ...scale(row, by), w: row.w * by };
}

function posed({ core, center, axes, half, radius }: Body, grownBy = 0): Posed {
  const [size, round] = [scale(half, metres(1)), metres(radius + grownBy)];
  const margin = metres(grownBy);
  const shapes = {
    point: () => new RAPIER.Ball(Math.max(0, round)),
    segment: () => new RAPIER.Capsule(size.z, round),
    box: () => new RAPIER.Cuboid(size.x + margin, size.z + margin, size.y + margin),
  };
  return [shapes[core](), scale(center, metres(1)), quaternionOf(axes)];
}

function intersects([shape, ...pose]: Posed, other: Posed): boolean {
  return shape.intersectsShape(...pose, ...other);
}

function distanceFrom(body: Body, point: Vector): number {
  const [shape, ...pose] = posed(body);
  return distanceBetween(scale(shape.projectPoint(...pose, scale(point, metres(1)), true).point, 100), point);
}

function cast(moving: Body, direction: Vector, length: number, [shape, ...pose]: Posed): number | undefined {
  const [own, ...ownPose] = posed(moving);
  if (moving.core === 'point' && moving.radius === 0) {
    const hit = shape.castRayAndGetNormal(
      new RAPIER.Ray(ownPose[0], direction),
      ...pose,
      metres(length),
      true,
    );
    return hit ? hit.timeOfImpact * 100 : undefined;
  }
  const hit = own.castShape(...ownPose, direction, shape, ...pose, ZERO_VECTOR, 0, metres(length), true);
  return hit ? hit.time_of_impact * 100 : undefined;
}

/** The furthest that a body reaches along a unit vector, from its corners. */
function supportOf({ center, axes, half, radius }: Body, direction: Vector): number {
  const corners = [half.x, half.y, half.z].reduce(
    (points, size, index) =>
      points.flatMap((point) => [-size, size].map((by) => along(point, axes[index] ?? ZERO_VECTOR, by))),
    [center],
  );
  return radius + Math.max(...corners.map((corner) => dot(corner, direction)));
}

/** Compares wherever a centimetre either way would not change Rapier's answer. */
function expectOverlapsAgree(
  dice: Dice,
  collider: ShapeName,
  area: () => [Posed, (body: Body) => boolean],
): void {
  const seen = { touching: 0, apart: 0 };
  for (let index = 0; index < TRIES; index += 1) {
    const [[theirs, touches], body] = [area(), dice.body(collider, dice.vector(-140, 140))];
    const expected = intersects(theirs, posed(body, CENTIMETRE));
    if (expected !== intersects(theirs, posed(body, -CENTIMETRE))) continue;
    expect(touches(body), `try ${index}`).toBe(expected);
    seen[expected ? 'touching' : 'apart'] += 1;
  }
  expect(seen.touching + seen.apart).toBeGreaterThan(TRIES * 0.9);
  expect(Math.min(seen.touching, seen.apart)).toBeGreaterThan(15);
}

beforeAll(() => RAPIER.init());

test.for(PAIRS)('a %s overlaps a %s as in Rapier', ([first, second]) => {
  const dice = new Dice(1);
  expectOverlapsAgree(dice, second, () => {
    const area = dice.body(first, dice.vector(-20, 20));
    return [posed(area), (body) => bodiesTouch(area, body)];
  });
});

test.for(COLLIDERS)('a Cylinder overlaps a %s as in Rapier', (collider) => {
  const dice = new Dice(2);
  expectOverlapsAgree(dice, collider, () => {
    const { center, axes } = dice.body('Box', dice.vector(-20, 20));
    const [radius, halfHeight] = [dice.between(5, 120), dice.between(5, 120)];
    const [, ...pose] = posed({ ...dice.body('Sphere', center), axes });
    return [
      [new RAPIER.Cylinder(metres(halfHeight), metres(radius)), ...pose],
      (body) => volumeTouches(cylinderAt(center, axes, radius, halfHeight), body),
    ];
  });
});

test.for(PAIRS)('a swept %s meets a %s within a centimetre of where it does in Rapier', ([first, second]) => {
  const dice = new Dice(3);
  const seen = { hits: 0, misses: 0 };
  for (let index = 0; index < TRIES; index += 1) {
    const target = dice.body(second, dice.vector(-500, 500));
    const direction = dice.pick([dice.direction(), dice.direction(), dice.pick(UPRIGHT)]);
    const start = along(add(target.center, dice.vector(-100, 100)), direction, -dice.between(200, 800));
    const [moving, length] = [dice.body(first, start), dice.between(300, 1200)];
    const [early, expected, late] = [0.5, 0, -0.5].map((by) =>
      cast(moving, direction, length, posed(target, by)),
    );
    const isClearMiss = early === undefined;
    // A start inside, or a graze: one whose distance half a centimetre of girth changes greatly.
    if (!isClearMiss && (early === 0 || late === undefined || late - early > 5)) continue;

    const contact = sweep(moving, direction, length, target);
    const label = `try ${index}`;
    expect(contact === undefined, label).toBe(isClearMiss);
    seen[contact ? 'hits' : 'misses'] += 1;
    if (!contact) continue;
    const { distance, point, normal, isPenetrating } = contact;
    const arrived = movedTo(moving, along(start, direction, distance));
    expect(isPenetrating, label).toBe(false);
    expect(Math.abs(distance - (expected ?? NaN)), label).toBeLessThan(CENTIMETRE);
    // Faces that meet share many points, so the point need only be on both, and the normal part them.
    expect(distanceFrom(target, point), label).toBeLessThan(CENTIMETRE);
    expect(distanceFrom(arrived, point), label).toBeLessThan(CENTIMETRE);
    expect(distanceBetween(normal, normalise(normal) ?? UPRIGHT[0]), label).toBeLessThan(1e-9);
    expect(supportOf(target, normal) - dot(point, normal), label).toBeLessThan(0.01);
    expect(supportOf(arrived, subtract(ZERO_VECTOR, normal)) + dot(point, normal), label).toBeLessThan(0.01);
  }
  expect(seen.hits + seen.misses).toBeGreaterThan(TRIES * 0.75);
  expect(Math.min(seen.hits, seen.misses)).toBeGreaterThan(20);
});
