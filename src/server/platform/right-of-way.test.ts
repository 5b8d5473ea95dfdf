import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { LONGEST_RIGHT_OF_WAY_MS, LONGEST_WAIT_MS, MOST_IN_A_TURN, RightOfWay } from './right-of-way.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function wait(way: RightOfWay) {
  const goOn = vi.fn();
  void way.giveWay()?.then(goOn);
  return goOn;
}

it('holds others up until the last write is over', async () => {
  const way = new RightOfWay();
  expect(way.giveWay()).toBeUndefined();
  const [first, second] = [way.take(), way.take()];
  const goOn = wait(way);
  first();
  first();
  await vi.advanceTimersByTimeAsync(1);
  expect(goOn).not.toHaveBeenCalled();
  second();
  await vi.advanceTimersByTimeAsync(0);
  expect(goOn).toHaveBeenCalledOnce();
});

it('is lost by a write that waits long', async () => {
  const way = new RightOfWay();
  way.take();
  await vi.advanceTimersByTimeAsync(LONGEST_RIGHT_OF_WAY_MS);
  expect(way.giveWay()).toBeUndefined();
});

it('lets others through though writes never stop', async () => {
  const way = new RightOfWay();
  way.take();
  const goOn = wait(way);
  await vi.advanceTimersByTimeAsync(LONGEST_RIGHT_OF_WAY_MS / 2);
  way.take();
  await vi.advanceTimersByTimeAsync(LONGEST_RIGHT_OF_WAY_MS / 2 + 1);
  expect(goOn).toHaveBeenCalledOnce();
  expect(way.giveWay()).toBeDefined();
});

it('lets a crowd through a few at a time and in order, and stops it for a write that comes meanwhile', async () => {
  const [way, passed] = [new RightOfWay(), [] as number[]];
  const crowd = Array.from({ length: 100 }, (_, index) => index);
  for (const index of crowd) void Promise.resolve(way.giveWay()).then(() => passed.push(index));
  vi.advanceTimersToNextTimer();
  const giveUp = way.take();
  await vi.advanceTimersByTimeAsync(10);
  expect(passed).toHaveLength(2 * MOST_IN_A_TURN);
  giveUp();
  await vi.advanceTimersByTimeAsync(20);
  expect([passed, vi.getTimerCount()]).toEqual([crowd, 0]);
});

it('lets all through who have waited long, however slow the turns are', async () => {
  const way = new RightOfWay();
  const crowd = Array.from({ length: 100 }, () => wait(way)).slice(MOST_IN_A_TURN);
  const slowClock = vi.spyOn(performance, 'now').mockReturnValue(performance.now() + LONGEST_WAIT_MS);
  vi.advanceTimersToNextTimer();
  slowClock.mockRestore();
  await Promise.resolve();
  expect(crowd.filter(({ mock }) => mock.calls.length === 0)).toEqual([]);
});
