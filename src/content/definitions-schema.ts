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
  const file = toJsonSchema(
    z.strictObject({ $schema: z.string().optional(), ...Object.fromEntries(sections) }),
  );
  const kinds = Object.entries<readonly EntryType[]>(STOCK_TYPES);
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Gameplane definition file',
    ...file,
    definitions: Object.fromEntries(kinds.map(([kind, types]) => [kind, entrySchema(types)])),
  };
}

/** Other types are let through, since a project's code may add them. */
function entrySchema(types: readonly EntryType[]): JsonSchema {
  const names = types.map(({ name, description }) => ({ const: name, description }));
  return {
    type: 'object',
    required: ['type'],
    properties: { type: { anyOf: [...names, { type: 'string' }] } },
    allOf: types.map(({ name, description, schema }) => {
      const fields = toJsonSchema(schema);
      return {
        if: { required: ['type'], properties: { type: { const: name } } },
        // oxlint-disable-next-line unicorn/no-thenable -- JSON Schema's own keyword
        then: { description, ...fields, properties: { type: { const: name }, ...fields.properties } },
      };
    }),
  };
}

function toJsonSchema(schema: z.ZodType): JsonSchema {
  const { $schema: _dialect, ...converted } = z.toJSONSchema(schema, {
    io: 'input',
    target: 'draft-7',
    override({ jsonSchema }) {
      const kind = jsonSchema[TYPED_ENTRY_KEY];
      if (typeof kind !== 'string') return;
      Reflect.deleteProperty(jsonSchema, TYPED_ENTRY_KEY);
      jsonSchema.$ref = `#/definitions/${kind}`;
    },
  });
  return converted;
}
