import { describe, expect, it } from 'vitest';
import { createHeader } from '../../../engine/kernel/header.js';
import { Pacer } from './pacer.js';

/** A world at 10 ticks a second that has only timers, each of which takes `costMs` to run. */
function paced({ timersMs = [] as number[], startMs = 0, costMs = 0 }) {
  const wall = { ms: 5000, lostSeconds: 0 };
  const header = { ...createHeader({ tickRate: 10 }), timeUs: startMs * 1000 };
  const world = {
    header,
    get nextDueUs() {
      return (timersMs[0] ?? Infinity) * 1000;
    },
    advanceOnce(targetUs: number) {
      const isDue = this.nextDueUs <= targetUs;
      header.timeUs = Math.min(this.nextDueUs, targetUs);
      if (isDue) wall.ms += costMs;
      return isDue && timersMs.shift() !== undefined;
    },
  };
  const pacer = new Pacer(
    world,
    () => wall.ms,
    (seconds) => (wall.lostSeconds += seconds),
  );
  const pass = (ms: number): void => pacer.catchUp((wall.ms += ms) + 4);
  return { pacer, wall, header, pass };
}

describe('a pacer', () => {
  it('goes on from the time that the world had', () => {
    const { header, pass } = paced({ startMs: 7000 });
    pass(250);
    expect(header.timeUs).toBe(7_250_000);
  });

  it('sleeps until the first tick at which a timer is due', () => {
    const { pacer, pass } = paced({ timersMs: [230] });
    pass(20);
    expect(pacer.sleepMs).toBe(280);
  });

  it('never sleeps through a flush, whenever it was last woken', () => {
    const { pacer, pass } = paced({ timersMs: [900] });
    pass(900);
    expect([pacer.takeFlushTurn(), pacer.sleepMs]).toEqual([false, 100]);
    pass(100);
    expect([pacer.takeFlushTurn(), pacer.takeFlushTurn(), pacer.sleepMs]).toEqual([true, false, 1000]);
  });

  it('stops at its deadline, and asks to go on at once', () => {
    const { pacer, wall, header, pass } = paced({ timersMs: [10, 20, 30], costMs: 5 });
    pass(100);
    expect([header.timeUs, pacer.sleepMs, wall.lostSeconds]).toEqual([10_000, 0, 0]);
  });

  it('slows an overloaded world down, and says by how much', () => {
    const { wall, header, pass } = paced({ timersMs: [100, 200], costMs: 5 });
    pass(2000);
    expect(wall.lostSeconds).toBe(1.55);
    pass(0);
    pass(0);
    expect(header.timeUs).toBe(460_000);
  });
});
