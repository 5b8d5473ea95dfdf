import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Convoy } from './convoy.js';

test('jobs that end one by one are released in groups that halve', async () => {
  const convoy = new Convoy();
  const enders: (() => void)[] = [];
  let released = 0;
  for (let index = 0; index < 16; index += 1)
    void convoy.join(new Promise<void>((end) => enders.push(end))).then(() => (released += 1));

  const seen = new Set<number>();
  for (const end of enders) {
    end();
    await nextTurn();
    seen.add(released);
  }
  expect([...seen]).toEqual([0, 8, 12, 14, 15, 16]);
});

test('a job that fails keeps its error, and holds up no other', async () => {
  const convoy = new Convoy();
  const outcomes = await Promise.allSettled([
    convoy.join(Promise.resolve('first')),
    convoy.join(Promise.reject(new Error('broken'))),
    convoy.join(nextTurn('last')),
  ]);
  expect(outcomes).toMatchObject([{ value: 'first' }, { reason: { message: 'broken' } }, { value: 'last' }]);
});
