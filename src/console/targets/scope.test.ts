import { expect, test } from 'vitest';
import { describeScope, draftOf, EVERYONE, readScope } from './scope.js';

test('a typed scope is read, and written back the same', () => {
  const scope = readScope({
    labels: ' region = eu | us,ring=canary, region=asia, __proto__=a b,',
    percent: '0',
  });

  expect(JSON.stringify(scope)).toBe(
    '{"labels":{"region":["eu","us","asia"],"ring":["canary"],"__proto__":["a b"]},"percent":0}',
  );
  expect(readScope(draftOf(scope))).toEqual(scope);
  expect(readScope(EVERYONE)).toBeNull();
});

test.each(['eu', 'region=', '=eu', 'region=eu, us', 'region=eu ring=canary'])(
  '"%s" is refused, not widened',
  (labels) => {
    expect(() => readScope({ labels, percent: '' })).toThrow('is not a label');
  },
);

test('a percentage that is no number is refused', () => {
  expect(() => readScope({ labels: '', percent: '1o' })).toThrow('is not a percentage');
});

test('a scope is put in words', () => {
  expect(describeScope(null)).toBe('everyone');
  expect(describeScope({ anyOf: [{ labels: { ring: ['canary'] } }, { percent: 25 }] })).toBe(
    'ring=canary or 25% of everyone',
  );
});
