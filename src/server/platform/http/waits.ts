import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Config } from '../config.js';
import { refusal } from '../errors.js';
import { flagOf } from '../limits.js';
import type { Call } from './call.js';

/** Marked and not kept in a Set, which would carry every reply into the old generation. */
type CountedReply = FastifyReply & { isCounted?: boolean };

/** Counts the requests that may stay open: those with a `wait`, and event streams. */
@Injectable()
export class Waits {
  #open = 0;

  constructor(private readonly config: Config) {}

  /** Throws at the limit, before the request has done anything. */
  enter({ query, headers, reply }: Call): void {
    const isStream = headers.accept?.includes('text/event-stream');
    if (!isStream && !(query as { readonly wait?: number }).wait) return;
    const limit = this.config.limits.maxWaits;
    if (this.#open >= limit) {
      throw refusal(
        'rate_limited',
        `${limit} requests are already waiting or streaming (${flagOf('maxWaits')}). Try again later, or with wait=0.`,
      );
    }
    if (isStream && reply.raw.destroyed) return;
    this.#open += 1;
    (reply as CountedReply).isCounted = true;
    // A stream ends with its connection. A wait goes on without its caller, and counts until it is answered.
    if (isStream) reply.raw.once('close', () => this.leave(reply));
  }

  leave(reply: CountedReply): void {
    if (!reply.isCounted) return;
    reply.isCounted = false;
    this.#open -= 1;
  }
}
