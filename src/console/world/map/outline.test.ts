import fc from 'fast-check';
import { expect, it } from 'vitest';
import { axesOf } from '../../../engine/spatial/vector.js';
import { gapTo, headingOf, outlineOf } from './outline.js';

const center = { x: 0, y: 0, z: 0 };
const solid = (shape: string, sizes: object, turn = {}) =>
  outlineOf({ shape, center, ...headingOf({ pitch: 0, yaw: 0, roll: 0, ...turn }), ...sizes });

it('turns as the engine does', () => {
  const angle = fc.integer({ min: -360, max: 360 });
  const near = ({ x, y, z }) => ({
    x: expect.closeTo(x, 6),
    y: expect.closeTo(y, 6),
    z: expect.closeTo(z, 6),
  });
  fc.assert(
    fc.property(fc.record({ pitch: angle, yaw: angle, roll: angle }), (rotation) => {
      const [forward, , up] = axesOf(rotation);
      expect(headingOf(rotation)).toEqual({ forward: near(forward), up: near(up) });
    }),
    { seed: 1 },
  );
});

const halfExtents = { x: 10, y: 200, z: 50 };

it.each([
  ['a box', solid('Box', { halfExtents }), 10, 200],
  ['a turned box', solid('Box', { halfExtents }, { yaw: 90 }), 200, 10],
  ['a toppled box', solid('Box', { halfExtents }, { pitch: 90 }), 50, 200],
  ['an upright capsule', solid('Capsule', { radius: 30, halfHeight: 90 }), 30, 30],
  ['a lying capsule', solid('Capsule', { radius: 30, halfHeight: 90 }, { roll: 90 }), 30, 90],
  ['a lying cylinder', solid('Cylinder', { radius: 30, halfHeight: 90 }, { pitch: 90 }), 90, 30],
  ['a swept sphere', solid('Sphere', { radius: 20, end: { x: 500, y: 0, z: 9 } }), 520, 20],
  ['a line', solid('Line', { radius: 20, end: { x: 0, y: 300, z: 0 } }), 0, 300],
  ['a level cone', solid('Cone', { radius: 100, halfAngle: 90 }), 100, 100],
  ['a cone that points up', solid('Cone', { radius: 100, halfAngle: 30 }, { pitch: 90 }), 50, 50],
])('gives the ground under %s', (_, outline, across, down) => {
  expect(gapTo(outline, center)).toBeCloseTo(0);
  expect([gapTo(outline, { x: 1000, y: 0 }), gapTo(outline, { x: 0, y: 1000 })]).toEqual([
    expect.closeTo(1000 - across),
    expect.closeTo(1000 - down),
  ]);
});
