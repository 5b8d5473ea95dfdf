import { expect, test } from 'vitest';
import { Dice } from '../../../test/fixtures/dice.js';
import { Grid } from './grid.js';
import { Path } from './probe.js';
import { ZERO_VECTOR } from './transform.js';
import { along, normalise, scale, UPRIGHT } from './vector.js';

test('a short way is clear exactly when no other bounds meet it, through moves and removals', () => {
  const [dice, grid] = [new Dice(5), new Grid<null>()];
  const create = () => {
    const [center, half] = [dice.vector(-2500, 2500), dice.vector(0, dice.pick([50, 200, 200, 200, 700]))];
    return { center, half, slot: grid.add(null, center, half) };
  };
  const items = Array.from({ length: 500 }, create);
  const seen = { clear: 0, barred: 0 };
  for (let round = 0; round < 2000; round += 1) {
    const replaced = dice.pick(items);
    grid.remove(replaced.slot);
    Object.assign(replaced, create());

    const [mover, velocity] = [dice.pick(items), dice.vector(-200, 200)];
    const middle = along(mover.center, velocity, 0.25);
    const isClear = items.every(
      (other) =>
        other === mover ||
        (['x', 'y', 'z'] as const).some(
          (axis) =>
            Math.abs(middle[axis] - other.center[axis]) >
            mover.half[axis] + other.half[axis] + Math.abs(velocity[axis]) / 4,
        ),
    );
    const answer = grid.isWayClear(mover.slot, velocity, 0.5);
    mover.center = along(mover.center, velocity, 2);
    grid.move(mover.slot, mover.center);
    // A large mover covers too many cells to be worth a look, and is left to a trace.
    if (isClear && Math.max(mover.half.x, mover.half.y, mover.half.z) >= 200) continue;
    expect(answer, `round ${round}`).toBe(isClear);
    seen[isClear ? 'clear' : 'barred'] += 1;
  }
  expect(Math.min(seen.clear, seen.barred)).toBeGreaterThan(400);
});

test('a search visits once each item that its path goes through, and none that it misses', () => {
  const [dice, grid, path] = [new Dice(9), new Grid<number>(), new Path()];
  // The pile makes a chain that is longer than a batch.
  const items = Array.from({ length: 1500 }, (_, index) => ({
    center: index < 150 ? dice.vector(-50, 50) : dice.vector(-2500, 2500),
    half: dice.vector(0, dice.pick([50, 200, 700])),
  }));
  items.forEach(({ center, half }, index) => grid.add(index, center, half));
  const axes = UPRIGHT.flatMap((axis) => [axis, scale(axis, -1)]);
  let found = 0;
  for (let round = 0; round < 300; round += 1) {
    const length = dice.pick([0, 100, 3000, 3000, 1e10]);
    const aimed = dice.pick([dice.pick(axes), normalise(dice.vector(-1, 1)) ?? UPRIGHT[0]]);
    const direction = length === 0 ? ZERO_VECTOR : aimed;
    const half = dice.vector(0, dice.pick([0, 400]));
    const probe = { center: dice.vector(-2500, 2500), half, direction, length };
    const visits = items.map(() => 0);
    grid.search(probe, (index) => (visits[index] += 1));

    path.aim(probe);
    const wrong = items.filter(({ center, half: own }, index) => {
      let [enters, leaves] = [0, length];
      for (const axis of ['x', 'y', 'z'] as const) {
        const ends = [-1, 1].map(
          (side) => (center[axis] + side * (own[axis] + half[axis]) - probe.center[axis]) / direction[axis],
        );
        [enters, leaves] = [Math.max(enters, Math.min(...ends)), Math.min(leaves, Math.max(...ends))];
      }
      if (enters <= leaves) found += 1;
      const bounds = Float64Array.of(center.x, center.y, center.z, own.x, own.y, own.z);
      return (
        visits[index] < Number(enters <= leaves) || visits[index] > Number(path.meets(bounds, 0, length))
      );
    });
    expect(wrong, `round ${round}`).toEqual([]);
  }
  expect(found).toBeGreaterThan(2000);
});
