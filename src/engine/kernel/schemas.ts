import * as z from 'zod';
import { didYouMean, foldName } from './names.js';
import { isList, isPlainObject } from './plain-data.js';

export const ID_PATTERN = /^[A-Za-z0-9_.:-]{1,128}$/;

export const idSchema = z.string().regex(ID_PATTERN, 'An id is 1 to 128 letters, digits or any of _ . : -');

export const LONGEST_NAME = 256;

export const nameSchema = z.string().min(1).max(LONGEST_NAME);

/** An enum that accepts any letter case and gives the declared spelling. */
export function caselessEnum<const Value extends string>(values: readonly Value[]): z.ZodType<Value, Value> {
  const declared = new Map<string, Value>(values.map((value) => [foldName(value), value]));
  const exact = z.enum(values, {
    error: ({ input }) =>
      `Expected one of ${values.join(', ')}.${typeof input === 'string' ? didYouMean(input, values) : ''}`,
  });
  return z.preprocess(
    (input: Value) => (typeof input === 'string' ? (declared.get(foldName(input)) ?? input) : input),
    exact,
  );
}

// `z.record` drops a key named `__proto__`, so that key travels through it under another name.
const PROTO = '__proto__';
const DISGUISED_PROTO = '\0__proto__';

function renameKey<Entries>(entries: Entries, from: string, to: string): Entries {
  if (typeof entries !== 'object' || entries === null || !Object.hasOwn(entries, from)) return entries;
  return Object.fromEntries(
    Object.entries(entries).map(([key, value]) => [key === from ? to : key, value]),
  ) as Entries;
}

/** A map keyed by users' names, in which `__proto__` is a name like any other. */
export function namedRecord<Value extends z.ZodType>(
  value: Value,
): z.ZodType<Record<string, z.output<Value>>, Record<string, z.input<Value>>> {
  return z
    .preprocess(
      (input: Record<string, z.input<Value>>) => renameKey(input, PROTO, DISGUISED_PROTO),
      z.record(nameSchema, value),
    )
    .transform((entries) => renameKey(entries, DISGUISED_PROTO, PROTO));
}

export type ValuePath = readonly (string | number)[];

/** The path of a Zod issue, in the keys that the user wrote. */
export function pathOfIssue(issue: z.core.$ZodIssue): ValuePath {
  return issue.path.map((key) =>
    key === DISGUISED_PROTO ? PROTO : typeof key === 'number' ? key : String(key),
  );
}

/** `rules[0].match` */
export function formatPath(path: ValuePath): string {
  return path
    .map((key, index) => (typeof key === 'number' ? `[${key}]` : index === 0 ? key : `.${key}`))
    .join('');
}

/** Any data that JSON can hold. Infinity could not be stored, so it is refused. */
export const jsonSchema: z.ZodType = z
  .unknown()
  .refine((value) => isStorable(value), 'Expected data that JSON can hold, with finite numbers only.');

// Requests and files are bounded as they are read. This stops project code that hands over a loop.
const DEEPEST_DATA = 1024;

function isStorable(value: unknown, depth = 0): boolean {
  if (isList(value) || isPlainObject(value))
    return depth < DEEPEST_DATA && Object.values(value).every((child) => isStorable(child, depth + 1));
  return value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
}
