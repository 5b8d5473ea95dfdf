/**
 * Schemas for what cannot be checked one value at a time. Each parses into a marker, which the linker
 * replaces. Their types describe the linked value: a `refine` or `transform` around them still sees the
 * marker, and a default must be given with `prefault`.
 */
import * as z from 'zod';
import { isPlainObject } from './plain-data.js';
import { namedRecord, nameSchema } from './schemas.js';
import type { TableFormat } from './table.js';

type Fields = Readonly<Record<string, unknown>>;

interface Named {
  readonly section: string;
  readonly name: string;
}

export type Link =
  | { readonly to: 'name'; readonly section: string; readonly name: string }
  | { readonly to: 'text'; readonly text: string; readonly names: readonly Named[] }
  | { readonly to: 'keys'; readonly section: string; readonly entries: Fields }
  | { readonly to: 'type'; readonly kind: string; readonly type: string; readonly fields: Fields }
  | { readonly to: 'table'; readonly path: string; readonly format: TableFormat };

export class Marker {
  constructor(readonly link: Link) {}
}

export interface TypedEntry {
  readonly type: string;
  readonly [field: string]: unknown;
}

/** The key under which a typed entry's JSON Schema names its kind. */
export const TYPED_ENTRY_KEY = 'x-typed-entry';

const LONGEST_PATH = 1024;

function mark<Linked>(link: Link): Linked {
  return new Marker(link) as Linked;
}

/** A name from `section`. Links to its declared spelling. */
export function reference(section: string): z.ZodType<string, string> {
  return nameSchema.transform((name) => mark<string>({ to: 'name', section, name }));
}

/** For text that names things, such as a formula. It links to itself, once those are checked. */
export function markText(text: string, names: readonly Named[]): string {
  return mark({ to: 'text', text, names });
}

/** For a typed entry that is written in some other shape. */
export function markEntry(kind: string, type: string, fields: Fields): TypedEntry {
  return mark({ to: 'type', kind, type: type.trim(), fields });
}

/** A map whose keys are names from `section`. */
export function referenceRecord<Value extends z.ZodType>(
  section: string,
  value: Value,
): z.ZodType<Record<string, z.output<Value>>, Record<string, z.input<Value>>> {
  return namedRecord(value).transform((entries) =>
    mark<Record<string, z.output<Value>>>({ to: 'keys', section, entries }),
  );
}

/** `{ type, …fields }`, where the registered type of that `kind` says what the fields are. */
export function typedEntry(kind: string): z.ZodType<TypedEntry> {
  return z
    .unknown()
    .transform((input, context) => {
      const { type, ...fields } = isPlainObject(input) ? input : {};
      if (typeof type === 'string') return markEntry(kind, type, fields);
      context.issues.push({ code: 'custom', input, message: 'Expected a map with a "type" that is a name.' });
      return z.NEVER;
    })
    .meta({ [TYPED_ENTRY_KEY]: kind });
}

/** The path of a CSV or JSON table. Links to what `format` reads from it. */
export function tableFile<Value>(format: TableFormat<Value>): z.ZodType<Value, string> {
  return z
    .string()
    .min(1)
    .max(LONGEST_PATH)
    .transform((path) => mark<Value>({ to: 'table', path, format }));
}
