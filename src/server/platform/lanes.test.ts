import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { Lanes } from './lanes.js';

it('keeps each lane in order, past a failure, and lets no lane wait for another', async () => {
  const [lanes, ran] = [new Lanes(), [] as string[]];
  const job = (name: string) => async () => void ran.push(name);
  let fail = (_error: Error): void => undefined;
  const first = lanes.take('a', () => new Promise((_, reject) => (fail = reject)));
  const later = [lanes.take('a', job('a2')), lanes.take('a', job('a3'))];
  await lanes.take('b', job('b1'));
  expect([ran, lanes.waitingIn('a')]).toEqual([['b1'], 3]);

  fail(new Error('no'));
  await expect(first).rejects.toThrow('no');
  await Promise.all(later);
  await setImmediate();
  expect([ran, lanes.waitingIn('a')]).toEqual([['b1', 'a2', 'a3'], 0]);
});
