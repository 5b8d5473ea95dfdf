import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { LONGEST_RIGHT_OF_WAY_MS, RightOfWay } from './right-of-way.js';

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
  await vi.advanceTimersByTimeAsync(LONGEST_RIGHT_OF_WAY_MS / 2);
  expect(goOn).toHaveBeenCalledOnce();
  expect(way.giveWay()).toBeDefined();
});
