import { describe, expect, it } from 'vitest';
import { DEFAULT_CONTENT_LIMITS as LIMITS } from '../limits.js';
import type { DocumentResult } from './document.js';
import { parseJson } from './json.js';
import { parseYaml } from './yaml.js';

const valueOf = (result: DocumentResult) => (result.ok ? result.value.value : result.error);
const problemsOf = (result: DocumentResult) =>
  result.ok ? [] : result.error.map(({ code, line }) => `${code}:${line}`);

describe.each([
  ['JSON', parseJson],
  ['YAML', parseYaml],
])('a %s document', (_name, parse) => {
  it('knows the line of each value, or of the nearest around it', () => {
    const result = parse('{\n "a": [\n  1,\n  {\n   "b": 2 },\n ],\n}', LIMITS);
    const paths = [['a'], ['a', 0], ['a', 1, 'b'], ['a', 1, 'missing']];
    expect(paths.map((path) => result.ok && result.value.lineOf(path))).toEqual([2, 3, 5, 4]);
  });

  it('holds __proto__ as an ordinary key', () => {
    expect(JSON.stringify(valueOf(parse('{"__proto__": {"a": 1}}', LIMITS)))).toBe('{"__proto__":{"a":1}}');
  });

  it('refuses repeated keys and numbers that are not finite', () => {
    expect(problemsOf(parse('{"a": 1,\n "a": 2,\n "b": 1e999}', LIMITS))).toEqual([
      'duplicate_key:2',
      'invalid_value:3',
    ]);
  });

  it('may be as deep as the limit and no deeper', () => {
    const nested = (depth: number) => problemsOf(parse('['.repeat(depth) + ']'.repeat(depth), LIMITS));
    expect([64, 65, 20_000].map(nested)).toEqual([[], ['too_deep:1'], ['too_deep:1']]);
  });

  it('names the line of a syntax error', () => {
    expect(problemsOf(parse('{\n "a": 1,\n "b": @\n}', LIMITS))).toEqual(['syntax_error:3']);
  });

  it('is null when empty', () => {
    expect(valueOf(parse('\n', LIMITS))).toBeNull();
  });
});

describe('YAML', () => {
  it('expands aliases and merges, and keeps keys as written', () => {
    expect(valueOf(parseYaml('a: &a { x: 1, 1.50: 2 }\nb: { x: 3, <<: *a }\nc: *a\n---\n', LIMITS))).toEqual({
      a: { x: 1, '1.50': 2 },
      b: { x: 3, '1.50': 2 },
      c: { x: 1, '1.50': 2 },
    });
  });

  it('refuses aliases that multiply, and one that holds itself', () => {
    const levels = Array.from({ length: 30 }, (_, level) => `- &n${level + 1} [*n${level}, *n${level}]`);
    expect(problemsOf(parseYaml(['- &n0 x', ...levels].join('\n'), LIMITS)).join()).toMatch(
      /^too_many_aliases/,
    );
    expect(problemsOf(parseYaml('a: &a [*a]', LIMITS))).toEqual(['syntax_error:1']);
  });

  it('refuses block lists that are deeper than the stack', () => {
    expect(problemsOf(parseYaml(`${'- '.repeat(100_000)}x\nb: 1`, LIMITS))).toEqual(['too_deep:1']);
  });

  it('refuses a second document', () => {
    expect(problemsOf(parseYaml('a: 1\n---\nb: 2', LIMITS))).toEqual(['syntax_error:3']);
  });
});
