import * as z from 'zod';
import { formatPath } from '../engine/kernel/schemas.js';
import type { Issue } from '../engine/kernel/issues.js';
import type { Refusal } from '../engine/kernel/result.js';

/** Every code that a refusal can have, with its HTTP status. A released code is kept for good. */
export const PROBLEMS = {
  invalid_request: { status: 400, title: 'The request is malformed' },
  unauthenticated: { status: 401, title: 'A valid key is needed' },
  forbidden: { status: 403, title: 'The caller may not do this' },
  not_found: { status: 404, title: 'The path names nothing' },
  already_exists: { status: 409, title: 'That id is taken' },
  already_issued: { status: 409, title: 'The secret was shown once and cannot be shown again' },
  feature_in_use: { status: 409, title: "Another feature's target needs this one" },
  not_a_bundle: { status: 409, title: 'The feature is part of the project' },
  policy_denied: { status: 409, title: 'The policy denies this' },
  superseded: { status: 409, title: 'A newer request turned the machine away' },
  cursor_expired: { status: 410, title: 'The cursor is not in the history that is kept' },
  precondition_failed: { status: 412, title: 'It was edited since that ETag' },
  too_large: { status: 413, title: 'A size limit was passed' },
  idempotency_conflict: { status: 422, title: 'The idempotency key was used for another request' },
  invalid_project: { status: 422, title: "The project's files cannot be read" },
  transition_failed: { status: 422, title: 'The feature failed on its way' },
  unknown_reference: { status: 422, title: 'The body names something that does not exist' },
  rate_limited: { status: 429, title: 'Too many requests' },
  internal_error: { status: 500, title: 'The server has a bug' },
  not_ready: { status: 503, title: 'The server is starting or stopping' },
  storage_unavailable: { status: 503, title: 'The database cannot be written' },
} as const;

export type ProblemCode = keyof typeof PROBLEMS;

export const problemSchema = z
  .looseObject({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.string().describe('Stable; the field to branch on.'),
    detail: z.string().describe('The cause and the cure, for people.'),
    errors: z
      .array(z.object({ path: z.string(), message: z.string() }))
      .optional()
      .describe('With `invalid_request`: each wrong field.'),
  })
  .meta({
    id: 'Problem',
    description: 'An RFC 9457 problem. Some codes add fields, such as `holders`, `state` and `error`.',
  });

export type Problem = z.output<typeof problemSchema>;

const MOST_ERRORS_LISTED = 50;
const MOST_ERRORS_IN_DETAIL = 3;

export function toProblem(refusal: Refusal): Problem {
  const { status, title } =
    PROBLEMS[Object.hasOwn(PROBLEMS, refusal.code) ? (refusal.code as ProblemCode) : 'internal_error'];
  return { type: `urn:gameplane:problem:${refusal.code}`, title, status, ...refusal };
}

export function invalidRequest(issues: readonly Issue[]): Refusal {
  const errors = issues
    .slice(0, MOST_ERRORS_LISTED)
    .map(({ path, message }) => ({ path: formatPath(path), message }));
  const named = errors
    .slice(0, MOST_ERRORS_IN_DETAIL)
    .map(({ path, message }) => (path ? `${path}: ${message}` : message));
  if (issues.length > named.length) named.push(`and ${issues.length - named.length} more`);
  return { code: 'invalid_request', detail: named.join('; '), errors };
}
