// Against a search of space for a point in both shapes, which knows them only by their inequalities.
import { expect, test } from 'vitest';
import { Dice, type ShapeName } from '../../../test/fixtures/dice.js';
import type { Body } from './body.js';
import type { Vector } from './transform.js';
import { add, axesOf, lengthOf, subtract, toLocal, type Axes } from './vector.js';
import { coneAt, cylinderAt, volumeTouches, type Volume } from './volumes.js';

const TRIES = 300;
const FINEST = 0.25;
const MOST_CUBES = 20_000;

/** Negative inside. It changes no faster than the point moves. */
type Field = (point: Vector) => number;

function inFrame(center: Vector, axes: Axes, field: Field): Field {
  return (point) => field(toLocal(axes, subtract(point, center)));
}

function fieldOf({ core, center, axes, half, radius }: Body): Field {
  return inFrame(center, axes, ({ x, y, z }) =>
    core === 'box'
      ? Math.max(Math.abs(x) - half.x, Math.abs(y) - half.y, Math.abs(z) - half.z)
      : lengthOf({ x, y, z: Math.max(0, Math.abs(z) - half.z) }) - radius,
  );
}

/** Splits cubes until one's centre is inside, or none can hold such a point. Undefined if it is too close to call. */
function isEverNegative(field: Field, center: Vector, reach: number): boolean | undefined {
  let centers = [center];
  for (let half = reach; half > FINEST && centers.length < MOST_CUBES; half /= 2) {
    const next: Vector[] = [];
    const steps = [-half / 2, half / 2];
    for (const point of centers) {
      const value = field(point);
      if (value < 0) return true;
      if (value > half * Math.sqrt(3)) continue;
      for (const x of steps) for (const y of steps) for (const z of steps) next.push(add(point, { x, y, z }));
    }
    if (next.length === 0) return false;
    centers = next;
  }
  return undefined;
}

type Area = (dice: Dice, center: Vector, axes: Axes) => [Volume, Field];

function coneBetween(least: number, most: number): Area {
  return (dice, center, axes) => {
    const [radius, halfAngle] = [dice.between(100, 500), dice.between(least, most)];
    const field: Field = (point) => {
      const beyond = Math.atan2(Math.hypot(point.y, point.z), point.x) - (halfAngle * Math.PI) / 180;
      const side = Math.sin(Math.max(-Math.PI / 2, Math.min(Math.PI / 2, beyond)));
      return Math.max(lengthOf(point) - radius, lengthOf(point) * side);
    };
    return [coneAt(center, axes, radius, halfAngle), field];
  };
}

const AREAS: Record<string, Area> = {
  cylinder(dice, center, axes) {
    const [radius, halfHeight] = [dice.between(20, 400), dice.between(20, 400)];
    const field: Field = ({ x, y, z }) => Math.max(Math.hypot(x, y) - radius, Math.abs(z) - halfHeight);
    return [cylinderAt(center, axes, radius, halfHeight), field];
  },
  'narrow cone': coneBetween(10, 90),
  hemisphere: coneBetween(90, 90),
  'wide cone': coneBetween(90, 180),
};

const SHAPES = ['Line', 'Sphere', 'Capsule', 'Box', 'Wall'] as const;

function bodyFor(dice: Dice, shape: ShapeName | 'Wall'): Body {
  const body = dice.body(shape === 'Wall' ? 'Box' : shape, dice.vector(-330, 330));
  return shape === 'Wall'
    ? { ...body, half: { x: dice.between(5, 20), y: dice.between(50, 2000), z: dice.between(50, 2000) } }
    : body;
}

test.for(Object.entries(AREAS).flatMap(([name, area]) => SHAPES.map((shape) => ({ name, area, shape }))))(
  'a $name touches a $shape exactly when they share a point',
  ({ area, shape }) => {
    const dice = new Dice(4);
    const seen = { touching: 0, apart: 0 };
    for (let index = 0; index < TRIES; index += 1) {
      const [center, axes] = [dice.vector(-20, 20), axesOf(dice.rotation())];
      const [volume, local] = area(dice, center, axes);
      const body = bodyFor(dice, shape);
      const [inArea, inBody] = [inFrame(center, axes, local), fieldOf(body)];
      const expected =
        shape === 'Line'
          ? inArea(body.center) < 0
          : isEverNegative((point) => Math.max(inArea(point), inBody(point)), center, 600);
      if (expected === undefined) continue;
      expect(volumeTouches(volume, body), `try ${index}`).toBe(expected);
      seen[expected ? 'touching' : 'apart'] += 1;
    }
    expect(seen.touching + seen.apart).toBeGreaterThan(TRIES * 0.85);
    expect(Math.min(seen.touching, seen.apart)).toBeGreaterThan(10);
  },
);
