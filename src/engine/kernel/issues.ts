import * as z from 'zod';
import { didYouMean } from './names.js';
import { refuse, type Refused, type Result } from './result.js';
import { formatPath, pathOfIssue, type ValuePath } from './schemas.js';

/** One thing that is wrong with a value, and where in it. */
export interface Issue {
  readonly path: ValuePath;
  readonly message: string;
}

const NEAR_MISS = 'Did you mean';
const NUMBER_AS_TEXT = /^[-+]?\d[\d.,_ \u00A0]{0,30}$/;
const MOST_UNKNOWN_FIELDS_NAMED = 20;
const MOST_ERRORS_LISTED = 50;
const MOST_ERRORS_IN_DETAIL = 3;
// Zod copies this and sets `async` on every parse. Adding a field to a copy is far slower than overwriting one.
const PARSE_CONTEXT = { error: wordIssue, async: false };

/** Parses with Zod, and words the issues for people: each unknown field gets its own, with a near miss. */
export function parseValue<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
): Result<z.output<Schema>, Issue[]> {
  const parsed = schema.safeParse(input, PARSE_CONTEXT);
  return parsed.success
    ? { ok: true, value: parsed.data }
    : { ok: false, error: parsed.error.issues.flatMap(toIssues) };
}

/** Like `parseValue`, for a request. */
export function parseRequest<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
): Result<z.output<Schema>> {
  const parsed = parseValue(schema, input);
  return parsed.ok ? parsed : refuseInvalid(parsed.error);
}

export function refuseInvalid(issues: readonly Issue[]): Refused {
  const errors = issues
    .slice(0, MOST_ERRORS_LISTED)
    .map(({ path, message }) => ({ path: formatPath(path), message }));
  const named = errors
    .slice(0, MOST_ERRORS_IN_DETAIL)
    .map(({ path, message }) => (path ? `${path}: ${message}` : message));
  if (issues.length > named.length) named.push(`and ${issues.length - named.length} more`);
  return refuse('invalid_request', named.join('; '), { errors });
}

function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_type') return wordWrongType(issue.expected, issue.input);
  if (issue.code !== 'unrecognized_keys') return undefined;
  // Only here is the object's schema at hand. `toIssues` takes the lines apart again.
  const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
  return issue.keys
    .slice(0, MOST_UNKNOWN_FIELDS_NAMED)
    .map((key) => `Unknown field ${JSON.stringify(key.slice(0, 100))}.${didYouMean(key, known)}`)
    .join('\n');
}

function wordWrongType(expected: string, input: unknown): string | undefined {
  if (input === undefined) return 'This field is required.';
  if (input === null) return 'This has no value. Give it one, or remove it.';
  if (expected !== 'number') return undefined;
  if (typeof input === 'number') return 'Expected a finite number.';
  return typeof input === 'string' && NUMBER_AS_TEXT.test(input)
    ? `Expected a number, and "${input}" is text. Write it with no quotes, a point for decimals, and nothing between the thousands.`
    : undefined;
}

function toIssues(issue: z.core.$ZodIssue): Issue[] {
  const path = pathOfIssue(issue);
  if (issue.code === 'unrecognized_keys') {
    return issue.message
      .split('\n')
      .map((message, index) => ({ path: [...path, issue.keys[index] ?? ''], message }));
  }
  if (issue.code === 'invalid_union' && issue.errors.length > 0) {
    return likeliestBranch(issue.errors)
      .flatMap(toIssues)
      .map((inner) => ({ path: [...path, ...inner.path], message: inner.message }));
  }
  return [{ path, message: issue.message }];
}

/** Of a union's failed options, the one that the author most likely meant. */
function likeliestBranch(branches: z.core.$ZodIssue[][]): z.core.$ZodIssue[] {
  const penalty = (issue: z.core.$ZodIssue): number => {
    if (issue.code === 'unrecognized_keys') {
      const nearMisses = issue.message.split('\n').filter((line) => line.includes(NEAR_MISS));
      return 2 * issue.keys.length - 1.5 * nearMisses.length;
    }
    if (issue.path.length > 0 || issue.code === 'custom') return 1;
    return issue.message.includes(NEAR_MISS) ? 999 : 1000;
  };
  const distanceOf = (issues: z.core.$ZodIssue[]): number =>
    issues.reduce((sum, issue) => sum + penalty(issue), 0);
  return branches.reduce((best, branch) => (distanceOf(branch) < distanceOf(best) ? branch : best));
}
