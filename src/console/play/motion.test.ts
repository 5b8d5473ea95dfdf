import { expect, test } from 'vitest';
import { locationAt } from '../../client/world/actor-changes.js';
import { Motion } from './motion.js';

const runner = (x: number, locatedAt: number, speed: number, yaw = 0) => ({
  id: 'runner',
  location: { x, y: 0, z: 0 },
  velocity: { x: speed, y: 0, z: 0 },
  rotation: { yaw },
  locatedAt,
  endsAt: null,
});

function watch() {
  const motion = new Motion({ locationOf: locationAt });
  return (actor, time: number) => motion.posesAt([actor], time)[0];
}

test('late news of a stop is eased in, and a jump is not', () => {
  const poseOf = watch();
  expect(poseOf(runner(0, 0, 600), 1.1).x).toBeCloseTo(660);
  const stopped = runner(600, 1, 0);
  expect(poseOf(stopped, 1.11).x).toBeGreaterThan(650);
  expect(poseOf(stopped, 2).x).toBeCloseTo(600);
  expect(poseOf(runner(-900, 2, 0), 2.01).x).toBe(-900);
});

test('a turn takes the short way round', () => {
  const poseOf = watch();
  poseOf(runner(0, 0, 0, 170), 0);
  expect(Math.abs(poseOf(runner(0, 0, 0, -170), 0.03).yaw)).toBeGreaterThan(170);
});

test('a missile goes no further than its lifespan takes it', () => {
  expect(watch()({ ...runner(0, 0, 1000), endsAt: 0.5 }, 3).x).toBe(500);
});
