import * as z from 'zod';
import { compareText } from '../../engine/kernel/names.js';

export type JsonObject = Record<string, unknown>;

/** Turns Zod schemas into JSON Schema, and gathers the named ones for a document's `components.schemas`. */
export class SchemaCollector {
  readonly #named = new Map<string, unknown>();

  get components(): JsonObject {
    return Object.fromEntries([...this.#named].sort(([a], [b]) => compareText(a, b)));
  }

  request(schema: z.ZodType): JsonObject {
    return this.#convert(schema, 'input');
  }

  reply(schema: z.ZodType): JsonObject {
    return this.#convert(schema, 'output');
  }

  #convert(schema: z.ZodType, io: 'input' | 'output'): JsonObject {
    // Inside a wrapper, a named schema becomes a reference instead of the document's root.
    const generated = z.toJSONSchema(z.object({ wrapped: schema }), {
      io,
      override: ({ jsonSchema }) => {
        // Replies may gain fields, and these patterns and bounds only restate the format and the type.
        if (io === 'output' && jsonSchema.additionalProperties === false)
          delete jsonSchema.additionalProperties;
        if (jsonSchema.format === 'date-time') delete jsonSchema.pattern;
        if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
        if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
        delete jsonSchema.id;
      },
    });
    const text = JSON.stringify(generated).replaceAll('"#/$defs/', '"#/components/schemas/');
    const { properties, $defs = {} } = JSON.parse(text) as {
      properties: { wrapped: JsonObject };
      $defs?: JsonObject;
    };
    for (const [name, named] of Object.entries($defs)) this.#keep(name, named);
    return properties.wrapped;
  }

  #keep(name: string, schema: unknown): void {
    const known = this.#named.get(name) ?? schema;
    if (JSON.stringify(known) !== JSON.stringify(schema)) {
      throw new Error(
        `The schema ${name} reads differently in a request and in a reply: give each its own id`,
      );
    }
    this.#named.set(name, schema);
  }
}
