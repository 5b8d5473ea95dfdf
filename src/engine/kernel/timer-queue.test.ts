import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TimerQueue, type Deadline } from './timer-queue.js';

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

test('timers that share delays keep that order as they fire, are cancelled and are set again', () => {
  const change = fc.record({
    action: fc.constantFrom('start', 'start', 'replace', 'cancel', 'fire'),
    delayUs: fc.nat(3),
    phase: fc.nat(1),
    pick: fc.nat(),
  });
  const property = fc.property(fc.array(change, { maxLength: 120, size: 'max' }), (changes) => {
    const queue = new TimerQueue();
    const given: Deadline[] = [];
    let model: { atUs: number; phase: number; serial: number }[] = [];
    let nowUs = 0;
    const fire = () => {
      model.sort((a, b) => a.atUs - b.atUs || a.phase - b.phase || a.serial - b.serial);
      const due = model.shift();
      expect(queue.next?.owner).toBe(due?.serial);
      nowUs = due?.atUs ?? nowUs;
      queue.remove(queue.next?.deadline);
    };
    for (const [serial, { action, delayUs, phase, pick }] of changes.entries()) {
      const old = action === 'replace' || action === 'cancel' ? given[pick % given.length] : undefined;
      model = model.filter((each) => each.serial !== old?.serial);
      if (action === 'fire') fire();
      else if (action === 'cancel') queue.remove(old);
      else {
        const atUs = nowUs + delayUs;
        given.push(queue.start({ atUs, serial }, delayUs, { name: 'test', phase, fire() {} }, serial, old));
        model.push({ atUs, phase, serial });
      }
    }
    while (model.length > 0 || queue.next) fire();
    expect(structuredClone(given)).toStrictEqual(given.map(({ atUs, serial }) => ({ atUs, serial })));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
