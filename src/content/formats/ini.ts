/** Unreal's ini dialect, in which a key is a list that each line edits. */
import { foldName } from '../../engine/kernel/names.js';

export interface IniLine {
  readonly section: string;
  readonly key: string;
  readonly operation: 'add' | 'remove' | 'clear';
  /** As written, without a comment after it. */
  readonly value: string;
  readonly line: number;
}

// A tag's line that is cut here no longer parses, and so draws a warning.
const LONGEST_LINE = 65_536;
const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const STRING_OR_COMMENT = new RegExp(String.raw`${STRING}?|;|\s(?:#|//)`, 'gs');
const STRING_OR_PUNCTUATION = new RegExp(`${STRING}?|[(),]`, 'gs');
const WHOLE_STRING = new RegExp(`^${STRING}$`, 's');
const ESCAPES: ReadonlyMap<string, string> = new Map([
  ['n', '\n'],
  ['r', '\r'],
  ['t', '\t'],
  ['\\', '\\'],
  ['"', '"'],
  ["'", "'"],
]);

/** Like Unreal, it passes over lines that it does not understand. */
export function parseIni(text: string): IniLine[] {
  const lines: IniLine[] = [];
  let section = '';
  for (const [index, written] of text.split('\n').entries()) {
    const content = written.trim().slice(0, LONGEST_LINE);
    if (/^(?:;|#|\/\/)/.test(content)) continue;
    const header = /^\[([^\]]*)\]/.exec(content)?.[1];
    if (header !== undefined) section = header.trim();
    const [, prefix, key, value] = /^([-+.!]?)\s*(\w+)\s*(?:=(.*)|$)/s.exec(content) ?? [];
    if (key === undefined || (value === undefined && prefix !== '!')) continue;
    const operation = prefix === '!' ? 'clear' : prefix === '-' ? 'remove' : 'add';
    lines.push({ section, key, operation, value: withoutComment(value ?? ''), line: index + 1 });
  }
  return lines;
}

/** The lines of `key` that are left once removals and clears are applied. `identify` says what `-` matches. */
export function listOf<Line extends IniLine>(
  lines: readonly Line[],
  key: string,
  identify: (value: string) => string,
): Line[] {
  const kept = new Map<string, Line[]>();
  for (const line of lines) {
    if (foldName(line.key) !== foldName(key)) continue;
    const identity = foldName(identify(line.value));
    if (line.operation === 'clear') kept.clear();
    else if (line.operation === 'remove') kept.delete(identity);
    else if (kept.has(identity)) kept.get(identity)?.push(line);
    else kept.set(identity, [line]);
  }
  return [...kept.values()].flat();
}

export function unquote(value: string): string {
  if (!WHOLE_STRING.test(value)) return value;
  return value
    .slice(1, -1)
    .replaceAll(/\\(.)/gs, (escape, character: string) => ESCAPES.get(character) ?? escape);
}

/** `(Tag="A",DevComment="b")` as unquoted values by folded key. Undefined when it is not of that form. */
export function parseStruct(value: string): Map<string, string> | undefined {
  if (!value.startsWith('(')) return undefined;
  const fields = new Map<string, string>();
  let depth = 0;
  let start = 1;
  for (const { 0: token, index } of value.matchAll(STRING_OR_PUNCTUATION)) {
    if (token === '(') depth += 1;
    if (depth === 1 && (token === ',' || token === ')')) {
      const field = value.slice(start, index).trim();
      const [, key, written] = /^(\w+)\s*=(.*)$/s.exec(field) ?? [];
      if (key !== undefined && written !== undefined) fields.set(foldName(key), unquote(written.trim()));
      else if (field !== '') return undefined;
      start = index + 1;
    }
    if (token === ')') depth -= 1;
    if (depth === 0) return index === value.length - 1 ? fields : undefined;
  }
  return undefined;
}

function withoutComment(value: string): string {
  for (const { 0: token, index } of value.matchAll(STRING_OR_COMMENT)) {
    if (!token.startsWith('"')) return value.slice(0, index).trim();
  }
  return value.trim();
}
