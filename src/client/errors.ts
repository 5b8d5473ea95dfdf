import type { Problem, ProblemCode } from '../protocol/problems.js';

/** The server refused. Branch on `code`, and show people `message`. */
export class ProblemError extends Error {
  override readonly name = 'ProblemError';
  /** `unexpected_reply` when the answer was no problem document, such as a proxy's error page. */
  readonly code: ProblemCode | 'unexpected_reply';
  readonly status: number;

  constructor(
    /** Whole, with the fields that some codes add. */
    readonly problem: Problem,
    readonly retryAfterSeconds?: number,
    /** After `owner_unreachable` or `storage_unavailable` a write may have been applied: repeat it under this. */
    readonly idempotencyKey?: string,
  ) {
    super(problem.detail);
    this.code = problem.code as ProblemCode;
    this.status = problem.status;
  }
}

/** No answer came. A write may or may not have been applied: repeat it under the same `idempotencyKey`. */
export class ConnectionError extends Error {
  override readonly name = 'ConnectionError';

  constructor(
    url: string,
    cause: unknown,
    readonly idempotencyKey?: string,
  ) {
    super(`No answer from ${url}: ${rootCause(cause)}`, { cause });
  }
}

// Node's fetch says only "fetch failed", and keeps the reason a level down.
function rootCause(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const inner: unknown = error instanceof AggregateError ? error.errors[0] : error.cause;
  return inner instanceof Error ? rootCause(inner) : error.message;
}

const PASSING_STATUSES: readonly number[] = [429, 502, 503, 504];

/** Whether the same request may fare better later. */
export function isTransient(error: unknown): boolean {
  return (
    error instanceof ConnectionError ||
    (error instanceof ProblemError && PASSING_STATUSES.includes(error.status))
  );
}

/** Whether it leaves open if a write was applied. Of the passing refusals, only these two say that it was not. */
export function leavesDoubt(error: unknown): boolean {
  return (
    isTransient(error) &&
    !isProblem(error, 'not_ready') &&
    !(error instanceof ProblemError && error.status === 429)
  );
}

export function isProblem<Code extends ProblemCode>(
  error: unknown,
  code: Code,
): error is ProblemError & { readonly code: Code } {
  return error instanceof ProblemError && error.code === code;
}
