import fc from 'fast-check';
import { expect, it } from 'vitest';
import { listOf, parseIni, parseStruct, unquote } from './ini.js';

const SEEDED = { seed: 20_260_101, numRuns: 500 };
const text = fc.string({ unit: fc.constantFrom(...'ab ,;()=#/[]\'"\\é'.split('')) });
const padding = fc.constantFrom('', ' ', '\t');
const escape = (value: string) => `"${value.replaceAll(/["'\\]/g, '\\$&')}"`;

it('reads back any comment that Unreal writes, however the line is padded and whatever follows it', () => {
  fc.assert(
    fc.property(text, padding, fc.option(text), (comment, pad, remark) => {
      const line = [
        '',
        '+List',
        '=',
        '(',
        'Tag',
        '=',
        '"A.B"',
        ',',
        'DevComment',
        '=',
        escape(comment),
        ')',
        '',
      ];
      const [parsed] = parseIni(`[Section]\n${line.join(pad)}${remark === null ? '' : `;${remark}`}`);
      expect(Object.fromEntries(parseStruct(parsed!.value)!)).toEqual({ tag: 'A.B', devcomment: comment });
    }),
    SEEDED,
  );
});

it('edits a list as a simple model does, for any run of adds, removals and clears', () => {
  const edit = fc.tuple(
    fc.constantFrom('', '+', '.', '-', '!', ';'),
    fc.constantFrom('List', 'LIST', 'Other'),
    fc.constantFrom('a', 'A', 'b', 'c'),
  );
  fc.assert(
    fc.property(fc.array(edit, { maxLength: 30 }), (edits) => {
      let model: string[] = [];
      for (const [prefix, key, value] of edits) {
        if (key === 'Other' || prefix === ';') continue;
        if (prefix === '!') model = [];
        else if (prefix === '-') model = model.filter((kept) => kept.toLowerCase() !== value.toLowerCase());
        else model.push(value);
      }
      const lines = parseIni(edits.map(([prefix, key, value]) => `${prefix}${key}=${value}`).join('\n'));
      expect(
        listOf(lines, 'List', unquote)
          .map(({ value }) => value)
          .sort(),
      ).toEqual(model.sort());
    }),
    SEEDED,
  );
});

it('keeps the section and line of each value', () => {
  expect(parseIni('[One] ; first\n\nKey=1 ; why\n[ Two ]\n!Key')).toEqual([
    { section: 'One', key: 'Key', operation: 'add', value: '1', line: 3 },
    { section: 'Two', key: 'Key', operation: 'clear', value: '', line: 5 },
  ]);
});

it.each(['Tag="A"', '(Tag="A"', '(Tag="A)', '(Tag="A") more', '("A")'])('finds no struct in %s', (value) => {
  expect(parseStruct(value)).toBeUndefined();
});
