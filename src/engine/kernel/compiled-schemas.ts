import * as z from 'zod';

/**
 * Zod's generated parsers, each made when first needed. They only speed up what is valid: anything else, and
 * everything where code may not be generated, goes to the schema itself.
 */
export class CompiledSchemas {
  readonly #compiled = new Map<z.ZodObject, z.ZodObject>();

  of(schema: z.ZodObject): z.ZodObject {
    let compiled = this.#compiled.get(schema);
    if (!compiled) this.#compiled.set(schema, (compiled = z.config().jitless ? schema : z.compile(schema)));
    return compiled;
  }
}
