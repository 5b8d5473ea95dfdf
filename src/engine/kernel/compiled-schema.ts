import * as z from 'zod';

/**
 * Gives the schema with Zod's generated parser in front, which is made when first needed. That only speeds up
 * what is valid: anything else, and everything where code may not be generated, goes to the schema itself.
 */
export function compiledOnUse<Schema extends z.ZodType>(schema: Schema): () => Schema {
  let compiled: Schema | undefined;
  return () => (compiled ??= z.config().jitless ? schema : z.compile(schema));
}
