import { errorOf, quote } from '../../engine/kernel/findings.js';
import type { Result } from '../../engine/kernel/result.js';
import type { ValuePath } from '../../engine/kernel/schemas.js';
import type { LineProblem } from '../diagnostics.js';

type Key = string | number;

/** The data of a YAML or JSON file, which remembers where each value was written. */
export interface Document {
  readonly value: unknown;
  /** The line of the value at `path`, or else of the nearest one around it. */
  lineOf(path: ValuePath): number;
}

export type DocumentResult = Result<Document, LineProblem[]>;

/** Thrown to leave a parser at once. */
export class StopReading extends Error {
  constructor(readonly problem: LineProblem) {
    super(problem.message);
  }
}

/** What YAML and JSON share: lines, safe keys, and the checks on depth, numbers and repeated keys. */
export class DocumentBuilder {
  readonly #problems: LineProblem[] = [];
  readonly #lines = new Map<unknown, Map<Key, number>>();

  constructor(
    private readonly maxDepth: number,
    private readonly repeatedKeys: 'refuse' | 'last wins',
  ) {}

  /** `read` gives the top value. */
  build(read: () => unknown): DocumentResult {
    try {
      const value = read();
      if (this.#problems.length === 0) {
        return { ok: true, value: { value, lineOf: (path) => this.#lineOf(value, path) } };
      }
    } catch (thrown) {
      if (!(thrown instanceof StopReading)) throw thrown;
      this.#problems.push(thrown.problem);
    }
    return { ok: false, error: this.#problems };
  }

  report(code: string, message: string, line: number): void {
    this.#problems.push({ ...errorOf(code, message), line });
  }

  checkDepth(depth: number, line: number): void {
    if (depth <= this.maxDepth) return;
    const message = `The data is nested deeper than the depth limit of ${this.maxDepth} (--max-json-depth).`;
    throw new StopReading({ ...errorOf('too_deep', message), line });
  }

  put(container: object, key: Key, value: unknown, line: number): void {
    const lines = this.#lines.get(container) ?? new Map<Key, number>();
    this.#lines.set(container, lines);
    const earlier = lines.get(key);
    if (earlier !== undefined && this.repeatedKeys === 'refuse') {
      this.report('duplicate_key', `${quote(String(key))} is already given on line ${earlier}.`, line);
    }
    if (typeof value === 'number' && !Number.isFinite(value)) {
      this.report('invalid_value', 'Expected a finite number.', line);
    }
    lines.set(key, line);
    // Deleting moves a repeated key to the end. Defining, unlike assigning, is safe for `__proto__`.
    if (earlier !== undefined) Reflect.deleteProperty(container, key);
    if (Array.isArray(container)) container.push(value);
    else
      Object.defineProperty(container, key, { value, enumerable: true, writable: true, configurable: true });
  }

  #lineOf(top: unknown, path: ValuePath): number {
    let line = 1;
    let value = top;
    for (const key of path) {
      const found = this.#lines.get(value)?.get(key);
      if (found === undefined) break;
      line = found;
      value = (value as Record<Key, unknown>)[key];
    }
    return line;
  }
}
