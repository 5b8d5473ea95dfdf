import { expect, test } from 'vitest';
import { Dice } from '../../../test/fixtures/dice.js';
import { Grid } from './grid.js';
import { along } from './vector.js';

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
