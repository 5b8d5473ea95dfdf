import * as z from 'zod';
import { TYPED_ENTRY_KEY } from '../engine/kernel/markers.js';
import type { EntryType } from '../engine/kernel/type-registry.js';
import { STOCK_SECTIONS, STOCK_TYPES } from '../engine/world/stock.js';

type JsonSchema = z.core.JSONSchema.BaseSchema;

/** The JSON Schema of a definition file, for editors. */
export function definitionsJsonSchema(): object {
  const sections = STOCK_SECTIONS.map(({ name, description, shape, schema }): [string, z.ZodType] => {
    const contents = shape === 'list' ? z.array(schema) : z.record(z.string(), schema);
    return [name, contents.nullish().describe(description)];
  });
  const shared: Record<string, unknown> = {};
  const file = toJsonSchema(
    shared,
    z.strictObject({ $schema: z.string().optional(), ...Object.fromEntries(sections) }),
  );
  const kinds = Object.entries<readonly EntryType[]>(STOCK_TYPES);
  const entries = kinds.map(([kind, types]) => [kind, entrySchema(shared, types)] as const);
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Gameplane definition file',
    ...file,
    definitions: { ...shared, ...Object.fromEntries(entries) },
  };
}

/** Other types are let through, since a project's code may add them. */
function entrySchema(shared: Record<string, unknown>, types: readonly EntryType[]): JsonSchema {
  const names = types.map(({ name, description }) => ({ const: name, description }));
  return {
    type: 'object',
    required: ['type'],
    properties: { type: { anyOf: [...names, { type: 'string' }] } },
    allOf: types.map(({ name, description, schema }) => {
      const fields = toJsonSchema(shared, schema);
      return {
        if: { required: ['type'], properties: { type: { const: name } } },
        // oxlint-disable-next-line unicorn/no-thenable -- JSON Schema's own keyword
        then: { description, ...fields, properties: { type: { const: name }, ...fields.properties } },
      };
    }),
  };
}

/** Named schemas, such as the recursive tag query, go into `shared`. */
function toJsonSchema(shared: Record<string, unknown>, schema: z.ZodType): JsonSchema {
  const {
    $schema: _dialect,
    definitions,
    ...converted
  } = z.toJSONSchema(schema, {
    io: 'input',
    target: 'draft-7',
    override({ jsonSchema }) {
      const kind = jsonSchema[TYPED_ENTRY_KEY];
      if (typeof kind !== 'string') return;
      Reflect.deleteProperty(jsonSchema, TYPED_ENTRY_KEY);
      jsonSchema.$ref = `#/definitions/${kind}`;
    },
  });
  Object.assign(shared, definitions);
  return converted;
}
