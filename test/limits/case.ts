import { expect } from 'vitest';
import type { ProblemCode } from '../../src/protocol/problems.js';
import type { LimitName } from '../../src/server/platform/limits.js';
import type { Files } from '../fixtures/temp-project.js';
import { expectProblem } from '../support/expectations.js';
import type { Reply, TestServer } from '../support/server.js';

type Attempt<Outcome> = (server: TestServer, limit: number) => Promise<Outcome>;

/** `within` goes up to the limit, or near it, and must be served. Then one of the others goes far past it. */
export type Case = { readonly limit: number; readonly within: Attempt<unknown> } & (
  | /** Gives the refusal's words, which must name the flag. */ { readonly refused: Attempt<string> }
  | /** For a limit that refuses nothing: checks what gives way instead. */ {
      readonly shed: Attempt<unknown>;
    }
);

/** Limits that can all be low on one server. Their cases run in order. */
export interface Group {
  readonly files: Files;
  readonly cases: Partial<Record<LimitName, Case>>;
}

export async function taken(...requests: Promise<Reply>[]): Promise<void> {
  for (const { status, text } of await Promise.all(requests)) expect(status, text).toBeLessThan(300);
}

export async function detailOf(request: Promise<Reply>, code: ProblemCode = 'too_large'): Promise<string> {
  return expectProblem(await request, code).detail;
}

export function times<Value>(count: number, make: (index: number) => Value): Value[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** Sends many at once. Each must be taken or refused with the code, and at least one refused. */
export async function flood(
  count: number,
  send: (index: number) => Promise<Reply>,
  code: ProblemCode = 'too_large',
): Promise<string> {
  const refusals = (await Promise.all(times(count, send))).filter(({ status }) => status >= 300);
  expect(refusals.length).toBeGreaterThan(0);
  return refusals.map((reply) => expectProblem(reply, code).detail)[0];
}
