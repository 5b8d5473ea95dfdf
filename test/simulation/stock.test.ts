import { expect, onTestFinished, test, vi } from 'vitest';
import { Collection } from '../../src/engine/kernel/records.js';
import { STOCK_TYPES } from '../../src/engine/world/stock.js';
import { expectProperty, survivesReloads, testWorldProperties } from './properties.js';
import { stockSubject } from './stock-subject.js';

testWorldProperties(stockSubject);

test.for(['Actors.update', 'Components.merge', '#move', 'ActorPart.edit', 'Applications.converge'])(
  'the reload property fails when %s forgets to touch its record',
  async (caller) => {
    const { value: touch } = Object.getOwnPropertyDescriptor(Collection.prototype, 'touch')!;
    const spy = vi.spyOn(Collection.prototype, 'touch').mockImplementation(function (this: unknown, item) {
      const frames = new Error().stack!.split('\n').slice(2);
      if (!frames.find((frame) => !/\.touch |node_modules/.test(frame))?.includes(caller))
        touch.call(this, item);
    });
    onTestFinished(() => spy.mockRestore());

    await expect(expectProperty(stockSubject, survivesReloads, { shrinks: false })).rejects.toThrow(
      'Property failed',
    );
  },
);

test('the project uses the stock actions that need no ability system', () => {
  const used = JSON.stringify(stockSubject.project);
  const unused = STOCK_TYPES.actions.filter(({ name }) => !used.includes(`"type":"${name}"`));

  expect(unused.filter(({ name }) => !name.includes('Abilit'))).toEqual([]);
});
