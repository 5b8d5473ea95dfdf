import { isList, isPlainObject } from '../kernel/plain-data.js';
import type { ValuePath } from '../kernel/schemas.js';

export interface Difference {
  readonly path: ValuePath;
  /** Undefined where that side has nothing. */
  readonly expected: unknown;
  readonly actual: unknown;
}

/** Of two JSON values. The order of an object's keys does not count. */
export function firstDifference(expected: unknown, actual: unknown): Difference | undefined {
  if (expected === actual) return undefined;
  const areAlike = (isList(expected) && isList(actual)) || (isPlainObject(expected) && isPlainObject(actual));
  if (!areAlike) return { path: [], expected, actual };
  const [wanted, found] = [entriesOf(expected), entriesOf(actual)];
  for (const key of new Set([...wanted.keys(), ...found.keys()])) {
    const inner = firstDifference(wanted.get(key), found.get(key));
    if (inner) return { ...inner, path: [key, ...inner.path] };
  }
  return undefined;
}

function entriesOf(value: object): Map<string | number, unknown> {
  return new Map<string | number, unknown>(isList(value) ? value.entries() : Object.entries(value));
}
