import { errorOf, quote, type Finding, type Problem } from './findings.js';
import { parseValue } from './issues.js';
import { Marker, type Link } from './markers.js';
import { isList, isPlainObject } from './plain-data.js';
import { describeThrown, type Result } from './result.js';
import type { ValuePath } from './schemas.js';
import type { Table, TableFormat } from './table.js';
import type { EntryType } from './type-registry.js';

export type TableResult = Result<Table, readonly Omit<Finding, 'path'>[]>;

export interface LinkScope {
  resolveName(section: string, name: string): Result<string, Problem>;
  /** `deferred`: code that is not loaded yet may add it. */
  resolveType(kind: string, name: string): Result<EntryType | 'deferred', Problem>;
  readTable(path: string, format: TableFormat): TableResult;
}

/** A typed entry's own check, which has to wait until everything is linked. */
export interface PendingCheck {
  readonly type: EntryType;
  readonly fields: unknown;
  readonly path: ValuePath;
}

export interface Linked {
  /** Plain data. To be trusted only when no finding is an error. */
  readonly value: unknown;
  readonly findings: readonly Finding[];
  /** Some entries are still as they were written, because their type is deferred. */
  readonly hasDeferred: boolean;
  readonly checks: readonly PendingCheck[];
}

// Files are bounded as they are read. This stops a project's schema that returns a loop.
const DEEPEST_PATH = 512;
const PLAIN_TYPES: ReadonlySet<string> = new Set(['string', 'number', 'boolean', 'undefined']);

/** Replaces every marker in a parsed value. */
export function link(parsed: unknown, path: ValuePath, scope: LinkScope): Linked {
  const linker = new Linker(scope);
  const value = linker.link(parsed, path);
  return { value, findings: linker.findings, hasDeferred: linker.hasDeferred, checks: linker.checks };
}

class Linker {
  readonly findings: Finding[] = [];
  readonly checks: PendingCheck[] = [];
  hasDeferred = false;

  constructor(private readonly scope: LinkScope) {}

  link(value: unknown, path: ValuePath): unknown {
    if (value === null || PLAIN_TYPES.has(typeof value)) return value;
    if (path.length > DEEPEST_PATH) throw new RangeError('The value is nested too deeply.');
    if (value instanceof Marker) return this.#follow(value.link, path);
    if (isList(value)) return value.map((item, index) => this.link(item, [...path, index]));
    if (isPlainObject(value)) return this.#linkFields(value, path);
    return this.#report(errorOf('invalid_schema', 'The schema must give plain data, as JSON holds.'), path);
  }

  #linkFields(fields: object, path: ValuePath): Record<string, unknown> {
    return Object.fromEntries(
      Object.entries(fields).map(([key, value]) => [key, this.link(value, [...path, key])]),
    );
  }

  #follow(target: Link, path: ValuePath): unknown {
    switch (target.to) {
      case 'name':
        return this.#linkName(target.section, target.name, path);
      case 'text':
        for (const { section, name } of target.names) this.#linkName(section, name, path);
        return target.text;
      case 'keys':
        return this.#linkKeys(target.section, target.entries, path);
      case 'type':
        return this.#linkEntry(target, path);
      case 'table':
        return this.#linkTable(target.path, target.format, path);
    }
  }

  #linkName(section: string, name: string, path: ValuePath): string {
    const resolved = this.scope.resolveName(section, name);
    if (!resolved.ok) this.#report(resolved.error, path);
    return resolved.ok ? resolved.value : name;
  }

  #linkKeys(section: string, entries: object, path: ValuePath): Record<string, unknown> {
    const linked = new Map<string, unknown>();
    for (const [key, value] of Object.entries(entries)) {
      const keyPath = [...path, key];
      const name = this.#linkName(section, key, keyPath);
      if (linked.has(name)) this.#report(errorOf('duplicate_key', `${quote(name)} is given twice.`), keyPath);
      linked.set(name, this.link(value, keyPath));
    }
    return Object.fromEntries(linked);
  }

  #linkEntry({ kind, type, fields }: Extract<Link, { to: 'type' }>, path: ValuePath): unknown {
    const resolved = this.scope.resolveType(kind, type);
    if (!resolved.ok) return this.#report(resolved.error, [...path, 'type']);
    if (resolved.value === 'deferred') {
      this.hasDeferred = true;
      return { type, ...fields };
    }
    const { name, schema } = resolved.value;
    try {
      const parsed = parseValue(schema, fields);
      if (!parsed.ok) {
        for (const issue of parsed.error) {
          this.#report(errorOf('invalid_value', issue.message), [...path, ...issue.path]);
        }
        return undefined;
      }
      if (!isPlainObject(parsed.value)) throw new TypeError('It must give an object.');
      const linked = this.#linkFields(parsed.value, path);
      if (resolved.value.check) this.checks.push({ type: resolved.value, fields: linked, path });
      return { ...linked, type: name };
    } catch (thrown) {
      const message = `The schema of ${quote(name)} failed: ${describeThrown(thrown)}`;
      return this.#report(errorOf('invalid_schema', message), path);
    }
  }

  #linkTable(written: string, format: TableFormat, path: ValuePath): unknown {
    const table = this.scope.readTable(written, format);
    if (!table.ok) {
      for (const problem of table.error) this.#report(problem, path);
      return undefined;
    }
    const { file } = table.value;
    return format.read(table.value, (problem, line) =>
      this.#report({ ...problem, at: { file, line } }, path),
    );
  }

  #report(problem: Omit<Finding, 'path'>, path: ValuePath): undefined {
    this.findings.push({ ...problem, path });
    return undefined;
  }
}
