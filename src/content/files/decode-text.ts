import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';

const BYTE_ORDER_MARKS: readonly (readonly [string, string])[] = [
  ['fffe0000', 'utf-32le'],
  ['0000feff', 'utf-32be'],
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
  ['efbbbf', 'utf-8'],
];
const DOS_END_OF_FILE = '\u001A';

function encodingOf(bytes: Buffer): string {
  const start = bytes.toString('hex', 0, 4);
  const marked = BYTE_ORDER_MARKS.find(([mark]) => start.startsWith(mark));
  if (marked !== undefined) return marked[1];
  // Every format here starts with ASCII, which in UTF-16 has a zero in every other byte.
  if (/^(?:(?!00)..00){2}$/.test(start)) return 'utf-16le';
  if (/^(?:00(?!00)..){2}$/.test(start)) return 'utf-16be';
  return isUtf8(bytes) ? 'utf-8' : 'windows-1252';
}

/** The text of a file however it was saved, with `\n` line ends and no byte order mark. */
export function decodeText(bytes: Buffer): string {
  const text = iconv
    .decode(bytes, encodingOf(bytes))
    .replace(/^\uFEFF+/, '')
    .replaceAll(/\r\r?\n|\r/g, '\n');
  return text.endsWith(DOS_END_OF_FILE) ? text.slice(0, -1) : text;
}
