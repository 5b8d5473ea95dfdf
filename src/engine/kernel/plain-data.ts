export function isPlainObject(value: unknown): value is Readonly<Record<string, unknown>> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

/** `Array.isArray`, without its `any`. */
export function isList(value: unknown): value is readonly unknown[] {
  return Array.isArray(value);
}

/** `Object.fromEntries` with no list of pairs, and several times as fast. `__proto__` is a name like any other. */
export function byName<Item, Value>(
  items: readonly Item[],
  nameOf: (item: Item) => string,
  valueOf: (item: Item) => Value,
): Record<string, Value> {
  let named: Record<string, Value> = {};
  for (const item of items) {
    const name = nameOf(item);
    if (name === '__proto__') named = { ...named, [name]: valueOf(item) };
    else named[name] = valueOf(item);
  }
  return named;
}

const DEEPEST_TO_COPY = 32;
const NOT_PLAIN = Symbol('not plain');

/** `structuredClone`, several times as fast for data such as JSON holds. What is shared within it is not in the copy. */
export function copyOf<Value>(value: Value): Value {
  const copy = copyIfPlain(value, 0);
  return copy === NOT_PLAIN ? structuredClone(value) : (copy as Value);
}

function copyIfPlain(value: unknown, depth: number): unknown {
  if (typeof value === 'function' || typeof value === 'symbol') return NOT_PLAIN;
  if (typeof value !== 'object' || value === null) return value;
  if (depth === DEEPEST_TO_COPY) return NOT_PLAIN;
  if (isList(value)) {
    const items: unknown[] = [];
    for (const item of value) {
      const copy = copyIfPlain(item, depth + 1);
      if (copy === NOT_PLAIN) return NOT_PLAIN;
      items.push(copy);
    }
    return items;
  }
  if (!isPlainObject(value)) return NOT_PLAIN;
  const fields: Record<string, unknown> = {};
  for (const key in value) {
    const copy = copyIfPlain(value[key], depth + 1);
    if (copy === NOT_PLAIN || key === '__proto__') return NOT_PLAIN;
    fields[key] = copy;
  }
  return fields;
}

export interface FoundField {
  readonly value: unknown;
  readonly parent: Readonly<Record<string, unknown>>;
  readonly path: readonly (string | number)[];
}

/** Every field with this name, at any depth of a definition. */
export function findFields(root: unknown, name: string, path: FoundField['path'] = []): FoundField[] {
  if (isList(root)) return root.flatMap((item, index) => findFields(item, name, [...path, index]));
  if (!isPlainObject(root)) return [];
  return Object.entries(root).flatMap(([key, value]) => [
    ...(key === name ? [{ value, parent: root, path: [...path, key] }] : []),
    ...findFields(value, name, [...path, key]),
  ]);
}
