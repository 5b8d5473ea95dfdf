import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TimerQueue } from './timer-queue.js';

test('timers come out by instant, then phase, then age, whichever are removed meanwhile', () => {
  const change = fc.record({
    atUs: fc.nat(9),
    phase: fc.nat(2),
    removes: fc.option(fc.nat(80), { freq: 2 }),
  });
  const property = fc.property(fc.array(change, { maxLength: 80, size: 'max' }), (changes) => {
    const queue = new TimerQueue();
    let model: { atUs: number; phase: number; serial: number }[] = [];
    for (const [serial, { atUs, phase, removes }] of changes.entries()) {
      queue.add({ atUs, serial }, { name: 'test', phase, fire() {} }, null);
      model.push({ atUs, phase, serial });
      if (removes !== null) queue.remove({ atUs: 0, serial: removes });
      model = model.filter((each) => each.serial !== removes);
    }
    const order = [];
    for (let timer; (timer = queue.next); queue.remove(timer.deadline)) order.push(timer.deadline.serial);
    model.sort((a, b) => a.atUs - b.atUs || a.phase - b.phase || a.serial - b.serial);
    expect(order).toEqual(model.map(({ serial }) => serial));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
