import iconv from 'iconv-lite';
import { expect, it } from 'vitest';
import { decodeText } from './decode-text.js';

it.each([
  ['utf-8', false],
  ['utf-8', true],
  ['utf-16le', true],
  ['utf-16be', true],
  ['utf-16le', false],
  ['utf-16be', false],
  ['utf-32le', true],
  ['windows-1252', false],
])('reads %s (byte order mark: %s) with any line ends', (encoding, addBOM) => {
  expect(decodeText(iconv.encode('un été\r\nl’an\rfin\n', encoding, { addBOM }))).toBe('un été\nl’an\nfin\n');
});
