import type { Problem } from '../protocol/problems.js';
import { ConnectionError, isTransient, ProblemError } from './errors.js';
import type { CallOptions } from './http.js';
import type { Link, LinkUser } from './link.js';
import { retrying } from './retry.js';
import type { Settings } from './settings.js';
import { onAbort, withDeadline } from './signals.js';

const MOST_UNANSWERED = 10_000;
/** For the message's name and Socket.IO's framing. */
const ENVELOPE_BYTES = 64;

export type SendOptions = Pick<CallOptions, 'signal' | 'timeoutMs' | 'retry'>;

interface Pending {
  send(): void;
  fail(error: unknown): void;
}

/** Sends socket messages. After a break, those with no answer go again in their first order. */
export class Messenger implements LinkUser {
  readonly #pending = new Set<Pending>();
  readonly #calls = new Set<AbortController>();
  #isUser = false;

  constructor(
    private readonly link: Link,
    private readonly settings: Settings,
    private readonly closing: AbortSignal,
  ) {
    onAbort(closing, (reason) => {
      for (const call of this.#calls) call.abort(reason);
      link.remove(this);
    });
  }

  /** The time limit covers the retries too: a late command is often worse than none. */
  async send<Reply>(
    message: string,
    payload: { readonly idempotencyKey?: string | undefined },
    { signal, timeoutMs = this.settings.timeoutMs, retry }: SendOptions,
  ): Promise<Reply> {
    this.closing.throwIfAborted();
    if (this.#calls.size >= MOST_UNANSWERED)
      throw new RangeError(
        `${MOST_UNANSWERED} messages have no answer yet. Wait for some before sending more.`,
      );
    // Taken now, so that a repeat is the same request whatever the caller does with its objects.
    const json = JSON.stringify(payload);
    const call = new AbortController();
    this.#calls.add(call);
    const stop = onAbort(signal, (reason) => call.abort(reason));
    try {
      return await withDeadline(timeoutMs, call.signal, (deadline) =>
        retrying(
          { ...this.settings.retry, ...retry },
          deadline,
          () => this.#ask(message, json, deadline),
          payload.idempotencyKey !== undefined,
        ),
      );
    } catch (error) {
      call.signal.throwIfAborted();
      if (error instanceof ProblemError)
        throw new ProblemError(error.problem, undefined, payload.idempotencyKey);
      throw new ConnectionError(this.settings.url, error, payload.idempotencyKey);
    } finally {
      this.#calls.delete(call);
      stop();
    }
  }

  onConnect(): void {
    for (const pending of this.#pending) pending.send();
  }

  onRefused(error: Error): void {
    this.#isUser = false;
    for (const pending of this.#pending) pending.fail(error);
  }

  #ask<Reply>(message: string, json: string, signal: AbortSignal): Promise<Reply> {
    signal.throwIfAborted();
    // It stays a user, so that the next message finds the socket open.
    if (!this.#isUser) this.link.add(this);
    this.#isUser = true;
    const bytes = new TextEncoder().encode(json).length + ENVELOPE_BYTES;
    let sendings = 0;
    return new Promise((resolve, reject) => {
      const finish = (): void => {
        this.#pending.delete(pending);
        stop();
      };
      const pending: Pending = {
        send: () => {
          const { state, maxMessageBytes } = this.link;
          if (state === 'connected' && bytes > maxMessageBytes)
            return pending.fail(tooLarge(maxMessageBytes));
          if (state === 'connected') sendings += 1;
          this.link.emit<Reply>(message, JSON.parse(json), (reply) => {
            if (!reply.ok) return pending.fail(this.#explain(reply.error, sendings > 1));
            finish();
            resolve(reply);
          });
        },
        fail: (error) => {
          finish();
          reject(error as Error);
        },
      };
      const stop = onAbort(signal, (reason) => pending.fail(reason));
      this.#pending.add(pending);
      pending.send();
    });
  }

  /** A repeat that is put off says nothing of the sending whose answer was lost. */
  #explain(problem: Problem, isRepeat: boolean): Error {
    const error = new ProblemError(problem);
    return isRepeat && isTransient(error) ? new ConnectionError(this.settings.url, error) : error;
  }
}

/** The server could only hang up, and would again on each repeat. */
function tooLarge(limit: number): ProblemError {
  return new ProblemError({
    type: 'urn:gameplane:problem:too_large',
    title: 'A size limit was passed',
    status: 413,
    code: 'too_large',
    detail: `The message is over the server's limit of ${limit} bytes (--max-body-bytes). Send it in parts.`,
  });
}
