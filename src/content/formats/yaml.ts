import { Composer, isAlias, isMap, isNode, isScalar, isSeq, Lexer, LineCounter, Parser } from 'yaml';
import type { Alias, CST, Scalar, YAMLMap } from 'yaml';
import { errorOf, quote } from '../../engine/kernel/findings.js';
import { isList, isPlainObject } from '../../engine/kernel/plain-data.js';
import type { ContentLimits } from '../types.js';
import { DocumentBuilder, StopReading, type DocumentResult } from './document.js';

const CHARACTERS_PER_VALUE = 100;
/** The indentation, dashes and key that start a line. A web page fills them with no-break spaces. */
const LINE_START = /^[ \u00A0-]*(?:[\w.]+:\u00A0+)?/gm;

/** One YAML document, with anchors and `<<` merges. An empty file gives null. */
export function parseYaml(written: string, limits: ContentLimits): DocumentResult {
  const text = written.replaceAll(LINE_START, (start) => start.replaceAll('\u00A0', ' '));
  const builder = new DocumentBuilder(limits.maxJsonDepth, 'refuse');
  const lineCounter = new LineCounter();
  const converter = new Converter(text, builder, lineCounter, limits.maxYamlAliases);
  return builder.build(() => {
    // The library's own check for repeated keys is quadratic, so the builder does it.
    const composer = new Composer({
      uniqueKeys: false,
      stringKeys: true,
      resolveKnownTags: false,
      merge: false,
    });
    const documents = [...composer.compose(tokensOf(text, lineCounter, builder))];
    const [error] = documents.flatMap(({ errors }) => errors);
    if (error !== undefined) {
      const line = lineCounter.linePos(error.pos[0]).line;
      if (error.code === 'RESOURCE_EXHAUSTION') builder.checkDepth(Infinity, line);
      throw new StopReading({
        ...errorOf('syntax_error', `This is not valid YAML: ${error.message}.`),
        line,
      });
    }
    const [first, second] = documents
      .map(({ contents }) => contents)
      .filter((node) => node !== null && !(isScalar(node) && node.value === null));
    if (second !== undefined) {
      const message = 'A second YAML document starts here. Remove the "---", or use two files.';
      builder.report('syntax_error', message, converter.lineOf(second));
    }
    return converter.convert(first, 1);
  });
}

/** Watches the depth as it goes: the library recurses, and would take seconds to overflow its stack. */
function* tokensOf(text: string, lineCounter: LineCounter, builder: DocumentBuilder): Generator<CST.Token> {
  const parser = new Parser(lineCounter.addNewLine);
  lineCounter.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    // Besides the open collections, the stack holds the document and a scalar.
    builder.checkDepth(parser.stack.length - 2, lineCounter.lineStarts.length);
  }
  yield* parser.end();
}

class Converter {
  readonly #anchors = new Map<string, unknown>();
  #aliasedValues = 0;

  constructor(
    private readonly text: string,
    private readonly builder: DocumentBuilder,
    private readonly lineCounter: LineCounter,
    private readonly maxAliasedValues: number,
  ) {}

  lineOf(node: unknown): number {
    return this.lineCounter.linePos(isNode(node) ? (node.range?.[0] ?? 0) : 0).line;
  }

  convert(node: unknown, depth: number): unknown {
    if (!isNode(node)) return null;
    if (isAlias(node)) return this.#expand(node, depth);
    let value: unknown;
    if (isScalar(node)) value = valueOf(node);
    else this.builder.checkDepth(depth, this.lineOf(node));
    if (isMap(node)) value = this.#convertMap(node, depth);
    if (isSeq(node)) value = this.#convertList(node.items, depth);
    // Set only now, so that an alias inside its own anchor finds nothing.
    if (node.anchor !== undefined) this.#anchors.set(node.anchor, value);
    return value;
  }

  #convertList(items: readonly unknown[], depth: number): unknown[] {
    const list: unknown[] = [];
    for (const item of items)
      this.builder.put(list, list.length, this.convert(item, depth + 1), this.lineOf(item));
    return list;
  }

  #convertMap(node: YAMLMap, depth: number): object {
    const map = {};
    const merges: [unknown, number][] = [];
    for (const pair of node.items) {
      const key = String(this.convert(pair.key, depth + 1));
      const value = this.convert(pair.value, depth + 1);
      const line = this.lineOf(pair.key);
      if (pair.value === null) this.#checkForSplitNumber(pair.key, line);
      if (key === '<<') for (const source of isList(value) ? value : [value]) merges.push([source, line]);
      else this.builder.put(map, key, value, line);
    }
    for (const [source, line] of merges) {
      if (!isPlainObject(source)) this.builder.report('invalid_value', '"<<" merges only maps.', line);
      for (const [key, value] of isPlainObject(source) ? Object.entries(source) : []) {
        if (!Object.hasOwn(map, key)) this.builder.put(map, key, value, line);
      }
    }
    return map;
  }

  /** In `{ a: 2,5 }` the comma ends the entry, and the 5 is a key with no value. */
  #checkForSplitNumber(key: unknown, line: number): void {
    const [start = 0, end = 0] = (isScalar(key) && key.range) || [];
    if (start < 2 || !/^\d,\d[\d.]*$/.test(this.text.slice(start - 2, end))) return;
    const message = `The comma before ${quote(this.text.slice(start, end))} splits a number. Write a point for decimals, and nothing between the thousands.`;
    this.builder.report('invalid_value', message, line);
  }

  #expand(alias: Alias, depth: number): unknown {
    const line = this.lineOf(alias);
    if (!this.#anchors.has(alias.source)) {
      this.builder.report(
        'syntax_error',
        `The alias ${quote(alias.source)} has no finished anchor above it.`,
        line,
      );
      return null;
    }
    const value = this.#anchors.get(alias.source);
    this.#charge(value, depth, line);
    return value;
  }

  /** The value is shared here, but every later reader pays for it in full. */
  #charge(value: unknown, depth: number, line: number): void {
    this.#aliasedValues +=
      typeof value === 'string' ? 1 + Math.floor(value.length / CHARACTERS_PER_VALUE) : 1;
    if (this.#aliasedValues > this.maxAliasedValues) {
      const message = `YAML aliases expand to more than the limit of ${this.maxAliasedValues} values (--max-yaml-aliases).`;
      throw new StopReading({ ...errorOf('too_many_aliases', message), line });
    }
    if (typeof value !== 'object' || value === null) return;
    this.builder.checkDepth(depth, line);
    for (const inner of Object.values(value)) this.#charge(inner, depth + 1, line);
  }
}

/** YAML 1.1 has dates and the like, which plain data holds as their text. */
function valueOf({ value, source }: Scalar): unknown {
  return value === null || ['string', 'number', 'boolean'].includes(typeof value) ? value : source;
}
