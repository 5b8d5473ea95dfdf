export function isPlainObject(value: unknown): value is Readonly<Record<string, unknown>> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

/** `Array.isArray`, without its `any`. */
export function isList(value: unknown): value is readonly unknown[] {
  return Array.isArray(value);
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
