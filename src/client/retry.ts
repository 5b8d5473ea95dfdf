import { isTransient, leavesDoubt, ProblemError } from './errors.js';
import type { RetryOptions } from './settings.js';
import { sleep } from './signals.js';

/** A server that asks for a longer pause gets none: the call fails, and its caller decides. */
const LONGEST_RETRY_AFTER_MS = 60_000;

/** The pause after so many failures in a row. It is partly random, so that a fleet does not come back in step. */
export function backoffMs(
  { firstDelayMs, longestDelayMs }: Required<RetryOptions>,
  failures: number,
): number {
  return Math.min(longestDelayMs, firstDelayMs * 2 ** (failures - 1)) * (0.5 + Math.random() / 2);
}

/** A write that gives up fails with its last doubt, since a later `not_ready` speaks only of its own attempt. */
export async function retrying<Value>(
  retry: Required<RetryOptions>,
  signal: AbortSignal | undefined,
  attempt: () => Promise<Value>,
  isWrite: boolean,
): Promise<Value> {
  let doubt: unknown;
  for (let attempts = 1; ; attempts += 1) {
    try {
      return await attempt();
    } catch (error) {
      signal?.throwIfAborted();
      const askedMs = error instanceof ProblemError ? (error.retryAfterSeconds ?? 0) * 1000 : 0;
      if (!isTransient(error)) throw error;
      if (isWrite && leavesDoubt(error)) doubt = error;
      if (!(attempts < retry.attempts) || askedMs > LONGEST_RETRY_AFTER_MS) throw doubt ?? error;
      await sleep(Math.max(askedMs, backoffMs(retry, attempts)), signal);
    }
  }
}

/** Not `randomUUID`, which browsers withhold from pages served over plain HTTP. */
export function randomId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}
