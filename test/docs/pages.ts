import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../', import.meta.url));

const FENCE = /^( *)```(.*)\n([^]*?)^\1```$/gm;

export interface Block {
  readonly language: string;
  /** The rest of the info string: `file=a.json` gives `{ file: 'a.json' }`. */
  readonly marks: Readonly<Record<string, string | undefined>>;
  readonly text: string;
  /** Its page and line, for failures. */
  readonly place: string;
}

export interface Page {
  readonly path: string;
  readonly blocks: readonly Block[];
  /** All that is outside the blocks. */
  readonly prose: string;
}

export function readPage(path: string): Page {
  const text = readFileSync(join(ROOT, path), 'utf8').replaceAll('\r\n', '\n');
  const blocks = Array.from(text.matchAll(FENCE), (match): Block => {
    const [language = '', ...marks] = match[2]!.split(' ');
    return {
      language,
      marks: Object.fromEntries(marks.map((mark) => [...mark.split('='), ''].slice(0, 2))),
      text: match[3]!,
      place: `${path}:${text.slice(0, match.index).split('\n').length}`,
    };
  });
  return { path, blocks, prose: text.replace(FENCE, '') };
}

export const PAGES: readonly Page[] = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
].map(readPage);
