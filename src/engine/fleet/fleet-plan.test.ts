import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { holdAt } from '../features/dependency.js';
import { BUILT_IN_STATES, isAbove } from '../features/states.js';
import { FleetPlan } from './fleet-plan.js';

const feature = (name, fields = {}) => ({
  name,
  targetState: 'Registered',
  scope: null,
  dependencies: [],
  ceiling: 'Active',
  released: 'Active',
  ...fields,
});
const needs = (name, fields = {}) => ({ name, activate: true, optional: false, ...fields });
const toldTo = (features, region = 'eu') =>
  Object.fromEntries(new FleetPlan(features).desiredOf({ id: 'x', labels: { region } }));

describe('what the fleet is told', () => {
  it("takes a dependency along in its dependant's scope, whatever its own", () => {
    const features = [
      feature('Snow', { targetState: 'Active', scope: { labels: { region: ['us'] } } }),
      feature('Sled', {
        targetState: 'Active',
        scope: { labels: { region: ['eu'] } },
        dependencies: [needs('Snow')],
      }),
    ];
    expect(['eu', 'us', 'ap'].map((region) => toldTo(features, region))).toEqual([
      { Snow: 'Active', Sled: 'Active' },
      { Snow: 'Active', Sled: 'Loaded' },
      { Snow: 'Loaded', Sled: 'Loaded' },
    ]);
  });

  it('raises nothing for a feature that is not released, and skips an optional one that is not', () => {
    const sled = (fields, edge = {}) =>
      feature('Sled', { targetState: 'Active', dependencies: [needs('Snow', edge)], ...fields });
    expect(toldTo([feature('Snow'), sled({ released: 'Installed' })])).toEqual({
      Snow: 'Registered',
      Sled: 'Installed',
    });
    expect(toldTo([feature('Snow', { released: 'Installed' }), sled({}, { optional: true })])).toEqual({
      Snow: 'Installed',
      Sled: 'Active',
    });
  });

  it('never has a feature above what it requires', () => {
    const state = fc.constantFrom(...BUILT_IN_STATES);
    const row = fc.record({
      targetState: state,
      released: state,
      edges: fc.array(fc.tuple(fc.nat(), fc.boolean()), { maxLength: 2 }),
    });
    fc.assert(
      fc.property(fc.array(row, { maxLength: 8 }), (rows) => {
        const features = rows.map(({ edges, ...fields }, index) =>
          feature(`F${index}`, {
            ...fields,
            dependencies:
              index === 0 ? [] : edges.map(([to, activate]) => needs(`F${to % index}`, { activate })),
          }),
        );
        const told = toldTo(features);
        for (const { name, dependencies } of features)
          for (const edge of dependencies)
            expect(isAbove(holdAt(told[name], edge), told[edge.name])).toBe(false);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});
