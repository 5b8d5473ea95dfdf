import type { EntitySchemaColumnOptions } from 'typeorm';

export function textColumn(name: string): EntitySchemaColumnOptions {
  return { name, type: 'text' };
}

/** PostgreSQL hands a bigint over as a string. Ours stay far below 2^53. */
export function integerColumn(name: string): EntitySchemaColumnOptions {
  return { name, type: 'bigint', transformer: { from: Number, to: (value: unknown) => value } };
}

export function primary(column: EntitySchemaColumnOptions): EntitySchemaColumnOptions {
  return { ...column, primary: true };
}
