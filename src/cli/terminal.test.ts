import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plain, plainJson } from './terminal.js';

const unit = fc.constantFrom(...Array.from('a[]0;m\\"é\n\r\t\u001b\u0007\u007f\u009b\u202e\u2028'));

test.each([
  ['\u001b[31mred\u001b[0m', 'red'],
  ['\u001b]0;a title\u0007text', 'text'],
  ['\u001b]8;;http://x\u001b\\link', 'link'],
  ['one\ntwo\rthree', 'one two three'],
  ['冬 ❄️ [1m', '冬 ❄️ [1m'],
])('%j is shown as %j', (text, shown) => {
  expect(plain(text)).toBe(shown);
});

test('no control code gets through, and JSON still reads back the same', () => {
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect(plain(text) + plainJson({ [text]: text })).toMatch(/^[ -~é]*$/);
      expect(JSON.parse(plainJson([text], 2))).toEqual([text]);
    }),
    { seed: 1 },
  );
});
