import type * as z from 'zod';
import { parseRequest, refuseInvalid } from '../../engine/kernel/issues.js';
import { RefusalError, unwrap } from './errors.js';

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  return unwrap(parseRequest(schema, input));
}

export function invalidInput(field: string, message: string): RefusalError {
  return new RefusalError(refuseInvalid([{ path: field ? [field] : [], message }]).error);
}
