import type * as z from 'zod';
import { parseValue } from '../../engine/kernel/issues.js';
import { invalidRequest } from '../../protocol/problems.js';
import { RefusalError } from './errors.js';

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = parseValue(schema, input);
  if (!parsed.ok) throw new RefusalError(invalidRequest(parsed.error));
  return parsed.value;
}

export function invalidInput(field: string, message: string): RefusalError {
  return new RefusalError(invalidRequest([{ path: field ? [field] : [], message }]));
}
