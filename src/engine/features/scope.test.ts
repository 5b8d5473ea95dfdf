import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  areSameScope,
  isInScope,
  normaliseScope,
  percentileOf,
  scopeRequestSchema,
  uniteScopes,
} from './scope.js';

const ids = Array.from({ length: 10_000 }, (_, index) => `server-${index}`);
const membersOf = (scope, feature) => ids.filter((id) => isInScope(scope, feature, { id, labels: {} }));

const value = fc.constantFrom('a', 'b', 'c');
const label = fc.constantFrom('region', 'ring');
const scope = fc.option(
  fc.record(
    { labels: fc.dictionary(label, fc.uniqueArray(value, { minLength: 1 })), percent: fc.nat(100) },
    { requiredKeys: [] },
  ),
);
const member = fc.record({
  id: fc.option(fc.string(), { nil: undefined }),
  labels: fc.dictionary(label, value),
});

describe('a scope', () => {
  it('needs every label, each with any of its values', () => {
    const parsed = scopeRequestSchema.parse({ labels: { region: ['eu', 'us'], ring: 'canary' } });
    const isIn = (labels) => isInScope(parsed, 'Winter', { id: 'x', labels });
    expect(
      [{ region: 'us', ring: 'canary' }, { region: 'us' }, { region: 'ap', ring: 'canary' }].map(isIn),
    ).toEqual([true, false, false]);
  });

  it('treats __proto__ and constructor as labels like any other', () => {
    const parsed = scopeRequestSchema.parse(JSON.parse('{"labels":{"__proto__":["x"],"constructor":["y"]}}'));
    expect(isInScope(parsed, 'Winter', { id: 'x', labels: { constructor: 'y' } })).toBe(false);
    expect(
      isInScope(parsed, 'Winter', { id: 'x', labels: JSON.parse('{"__proto__":"x","constructor":"y"}') }),
    ).toBe(true);
  });

  it('takes about its percentage, and each feature picks for itself', () => {
    for (const percent of [1, 10, 50]) {
      const deviation = Math.sqrt(percent * (100 - percent));
      expect(Math.abs(membersOf({ percent }, 'Winter').length - percent * 100)).toBeLessThan(4 * deviation);
    }
    const other = new Set(membersOf({ percent: 50 }, 'Winter2'));
    expect(
      Math.abs(membersOf({ percent: 50 }, 'Winter').filter((id) => other.has(id)).length - 2500),
    ).toBeLessThan(175);
    expect([
      membersOf({ percent: 0 }, 'Winter').length,
      membersOf({ percent: 100 }, 'Winter').length,
    ]).toEqual([0, 10_000]);
  });

  it('gives each id the place that it has always had', () => {
    expect([percentileOf('Winter', 'eu-17'), percentileOf('WINTER', 'eu-17')]).toEqual([
      70.72185401339084, 70.72185401339084,
    ]);
  });

  it('is everywhere when it has no condition, and equal to itself in any order', () => {
    expect([{}, { labels: {} }, { anyOf: [{ percent: 1 }, {}] }].map(normaliseScope)).toEqual([
      null,
      null,
      null,
    ]);
    expect(
      areSameScope({ labels: { a: ['1', '2'], b: ['3'] } }, { labels: { b: ['3'], a: ['2', '1'] } }),
    ).toBe(true);
    expect(areSameScope({ percent: 5 }, { percent: 6 })).toBe(false);
  });

  it('united with others holds exactly the members of any', () => {
    fc.assert(
      fc.property(fc.array(scope, { minLength: 1, maxLength: 4 }), member, (scopes, who) => {
        expect(isInScope(uniteScopes(scopes), 'Winter', who)).toBe(
          scopes.some((each) => isInScope(each, 'Winter', who)),
        );
      }),
      { seed: 1, numRuns: 1000 },
    );
    expect(uniteScopes([{ percent: 10 }, { percent: 50 }])).toEqual({ percent: 50 });
  });
});
