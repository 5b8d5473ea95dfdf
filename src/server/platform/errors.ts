import { describeThrown, type Refusal, type Result } from '../../engine/kernel/result.js';
import type { ProblemCode } from '../../protocol/problems.js';

/** Carries a refusal up to the one place that turns it into an HTTP or socket reply. */
export class RefusalError extends Error {
  constructor(readonly refusal: Refusal) {
    super(refusal.detail);
  }
}

/** A reason not to start, worded for whoever typed the command. */
export class StartError extends Error {}

export function refuseListening(host: string, port: number, error: unknown): StartError {
  const isTaken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
  const cause = isTaken ? 'something else is listening there. Pass another --port.' : describeThrown(error);
  return new StartError(`Cannot listen on ${host}:${port}: ${cause}`);
}

export const STOPPING: Refusal = {
  code: 'not_ready',
  detail: 'The server is stopping. Try again once it is back.',
};

export function refusal(
  code: ProblemCode,
  detail: string,
  fields?: Readonly<Record<string, unknown>>,
): RefusalError {
  return new RefusalError({ ...fields, code, detail });
}

/** For a player. Why a world stopped may name anything in the project. */
export function withoutSecrets(given: Refusal): Refusal {
  return given.code === 'world_stopped' ? { code: given.code, detail: 'The world has stopped.' } : given;
}

export function unwrap<Value>(result: Result<Value>): Value {
  if (!result.ok) throw new RefusalError(result.error);
  return result.value;
}
