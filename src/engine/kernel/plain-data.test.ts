import fc from 'fast-check';
import { expect, test } from 'vitest';
import { byName, copyOf } from './plain-data.js';

test('a copy is what structuredClone gives', () => {
  const anything = fc.anything({ withDate: true, withMap: true, withNullPrototype: true });
  fc.assert(
    fc.property(anything, (value) => {
      expect(copyOf(value)).toEqual(structuredClone(value));
    }),
    { seed: 1 },
  );
});

test('a copy shares nothing, keeps __proto__ as a name, survives a loop and refuses a function', () => {
  const original = { list: [{ x: 1 }] };
  copyOf(original).list[0]!.x = 2;
  expect(original).toEqual({ list: [{ x: 1 }] });
  expect(JSON.stringify(copyOf(JSON.parse('{"__proto__":{"a":1}}')))).toBe('{"__proto__":{"a":1}}');

  const loop: Record<string, unknown> = {};
  loop.left = loop.right = loop;
  const copy = copyOf(loop);
  expect([copy === loop, copy.left === copy]).toEqual([false, true]);
  expect(() => copyOf({ run() {} })).toThrow('could not be cloned');
});

test('byName keeps __proto__ as a name, in its place', () => {
  const named = byName(['a', '__proto__', 'b'], String, (name) => ({ length: name.length }));
  expect(JSON.stringify(named)).toBe('{"a":{"length":1},"__proto__":{"length":9},"b":{"length":1}}');
});
