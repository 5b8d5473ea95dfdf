import { expect, test } from 'vitest';
import { Clock } from './clock.js';
import { createHeader } from './header.js';
import { Work } from './work.js';

function setUp(tickRate: number | undefined, load = 1) {
  const clock = new Clock(createHeader({ tickRate }), new Work(10, () => {}));
  const log: string[] = [];
  const note = (what: string) => void log.push(`${what} ${clock.nowUs}`);
  const ticker = { load };
  clock.addTicker({ name: 'test', load: () => ticker.load, tick: () => note('tick') });
  const runTo = (targetUs: number) => {
    while (clock.advanceOnce(targetUs) > 0);
  };
  return { clock, log, ticker, runTo, timer: { name: 'test', phase: 0, fire: note } };
}

test('tick n falls at n divided by the rate, from 1, and a step includes its last instant', () => {
  const { log, runTo } = setUp(30);
  runTo(100_000);
  expect(log).toEqual(['tick 33333', 'tick 66666', 'tick 100000']);
});

test('a rate that is given as undefined is the default', () => {
  expect(createHeader({ tickRate: undefined }).settings.tickRate).toBe(30);
});

test('a timer fires at its own instant, before the tick there, unless it is cancelled', () => {
  const { clock, log, runTo, timer } = setUp(10);
  clock.schedule(100_000, timer, 'second');
  clock.schedule(7, timer, 'first');
  clock.cancel(clock.schedule(8, timer, 'cancelled'));
  runTo(150_000);
  expect(log).toEqual(['first 7', 'second 100000', 'tick 100000']);
  expect(clock.nowUs).toBe(150_000);
});

test('idle ticks are skipped and never made up', () => {
  const { clock, log, runTo, ticker } = setUp(10, 0);
  expect(clock.advanceOnce(1e12)).toBe(0);
  ticker.load = 1;
  runTo(1e12 + 100_000);
  expect(log).toEqual(['tick 1000000100000']);
});
