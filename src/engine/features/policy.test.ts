import { describe, expect, it } from 'vitest';
import { FeatureGraph } from './graph.js';
import { decideDenials, policySchema } from './policy.js';

function denials(sources, dependencies = {}) {
  const features = ['Winter', 'WinterHats', 'Shop', 'Sale'].map((name) => ({
    name,
    url: `file:${name}`,
    metadata: {},
    dependencies: dependencies[name] ?? [],
  }));
  const all = { rules: [], hook: undefined, disabledPlugins: [], ...sources };
  return Object.fromEntries(decideDenials(features, new FeatureGraph(features), all));
}

describe('the policy', () => {
  it('lets the first matching rule decide, in any letter case', () => {
    const rules = [
      { match: 'winterhats', allow: true },
      { match: 'WINTER*', allow: false, reason: 'too early' },
    ];
    expect(denials({ rules })).toEqual({ Winter: 'too early' });
  });

  it('asks the hook after the rules, and DisabledPlugins after the hook', () => {
    const hook = ({ name }) =>
      ({ Winter: false, Shop: true, WinterHats: { allow: false, reason: 'no hats' } })[name];
    const denied = denials({
      rules: [{ match: 'Winter', allow: true }],
      hook,
      disabledPlugins: ['shop', 'sale'],
    });
    expect(denied).toEqual({ WinterHats: 'no hats', Sale: 'DisabledPlugins in DefaultGame.ini names it' });
  });

  it('denies when the hook throws or answers with a promise', () => {
    const hook = ({ name }) => {
      if (name === 'Shop') throw new Error('no calendar');
      return name === 'Sale' ? Promise.resolve(true) : undefined;
    };
    expect(denials({ hook })).toEqual({
      Shop: expect.stringContaining('no calendar'),
      Sale: expect.stringContaining('promise'),
    });
  });

  it('denies what requires a denied feature, but not what can do without it', () => {
    const edge = (name, optional) => [{ name, optional, activate: false }];
    const dependencies = {
      Winter: edge('Shop', false),
      WinterHats: edge('Winter', false),
      Sale: edge('Shop', true),
    };
    const inherited = 'it needs Shop, which is denied: audit';
    const rules = [{ match: 'Shop', allow: false, reason: 'audit' }];
    expect(denials({ rules }, dependencies)).toEqual({
      Shop: 'audit',
      Winter: inherited,
      WinterHats: inherited,
    });
  });

  it.each(['*a', '{?,?}'])('refuses a glob that could take very long to match, made of %s', (part) => {
    const rules = [{ match: `${part.repeat(20)}b`, allow: false }];
    expect(policySchema.safeParse({ rules }).success).toBe(false);
  });

  it.each([
    ['Map (old)*', 'Map (old) 2', 'Map old 2'],
    ['Map \\(old\\)*', 'Map (old) 2', 'Map old 2'],
    ['[a-z]+', 'C+', 'Winter'],
    ['C++*', 'C++Tools', 'C+Tools'],
    ['{Shop,A|B}', 'a|b', 'A'],
  ])('does not read %s as a regular expression', (match, ...names) => {
    const features = names.map((name) => ({ name, url: '', metadata: {}, dependencies: [] }));
    const sources = { rules: [{ match, allow: false }], hook: undefined, disabledPlugins: [] };
    expect(decideDenials(features, new FeatureGraph(features), sources).names()).toEqual([names[0]]);
  });
});
