import { expect, it } from 'vitest';
import { WorldClock } from './world-clock.js';

function running() {
  const state = { local: 0, offset: 100 };
  const clock = new WorldClock(() => state.local);
  clock.restart(100, true);
  const ask = (out: number, back: number) => {
    const askedAt = state.local;
    state.local += out + back;
    clock.sample(askedAt, askedAt + out + state.offset);
  };
  return { state, clock, ask };
}

it('goes by the fastest way out and the fastest way back', () => {
  const { state, clock, ask } = running();
  ask(0.1, 0.4);
  ask(0.3, 0.1);
  expect(clock.now - state.local).toBeCloseTo(100);
});

it('expects a command to take the usual time, but little more than the fastest', () => {
  const { state, clock, ask } = running();
  for (const out of [0.1, 0.11, 0.9]) ask(out, 0.1);
  expect(clock.onArrival - state.local).toBeCloseTo(100.11, 5);
  for (const out of [0.9, 0.9]) ask(out, 0.1);
  expect(clock.onArrival - state.local).toBeCloseTo(100.125, 5);
});

it('follows a world that has lost time, by standing still', () => {
  const { state, clock, ask } = running();
  ask(0.1, 0.1);
  const before = clock.now;
  state.offset -= 5;
  ask(0.1, 0.1);
  expect(clock.now).toBe(before);
  state.local += 10;
  expect(clock.now - state.local).toBeCloseTo(95);
});

it("moves a manual world's time only when it is told", () => {
  const { state, clock, ask } = running();
  clock.restart(3, false);
  state.offset = 4;
  ask(0, 0);
  state.local += 10;
  expect([clock.now, clock.onArrival]).toEqual([4, 4]);
});
