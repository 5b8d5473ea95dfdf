import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { Refusal } from '../../../engine/kernel/result.js';
import { secretIn } from '../../platform/auth/access.js';
import type { Caller } from '../../platform/auth/caller.js';
import { RefusalError } from '../../platform/errors.js';
import { Roster } from '../membership/roster.js';
import { Tickets } from './tickets.js';

const PASSED_ON = ['accept', 'idempotency-key', 'if-match', 'last-event-id'];
/** Sooner than the other side does, or a request could meet a connection that is just being closed. */
const KEEP_ALIVE = { keepAlive: true, timeout: 30_000 };

/** `not_ready` promises that nothing was done. */
export function refuseUnreachable(url: string | undefined, mayHaveArrived: boolean): Refusal {
  const process = url === undefined ? 'The process that was to answer' : `The process at ${url}`;
  if (!mayHaveArrived)
    return {
      code: 'not_ready',
      detail: `${process} cannot be reached, and another will take over. Try again shortly.`,
    };
  return {
    code: 'owner_unreachable',
    detail: `${process} was lost before it answered. Try again, with the same Idempotency-Key if it was a write.`,
  };
}

/** Sends a request on to another process. */
@Injectable()
export class Courier {
  readonly #agents = { http: new http.Agent(KEEP_ALIVE), https: new https.Agent(KEEP_ALIVE) };

  constructor(
    private readonly roster: Roster,
    private readonly tickets: Tickets,
  ) {}

  /** Gives up if the process leaves the cluster, as one that has frozen will. */
  send(
    process: string,
    { method, url: path, headers, body }: FastifyRequest,
    caller: Caller,
    signal: AbortSignal,
  ): Promise<IncomingMessage> {
    const url = this.roster.get(process)?.url;
    if (url === undefined) return Promise.reject(new RefusalError(refuseUnreachable(url, false)));
    const [{ request }, agent] = url.startsWith('https:')
      ? [https, this.#agents.https]
      : [http, this.#agents.http];
    const bytes = Buffer.isBuffer(body) ? body : undefined;
    const sent = {
      ...Object.fromEntries(
        PASSED_ON.flatMap((name) => (headers[name] === undefined ? [] : [[name, headers[name]]])),
      ),
      ...this.tickets.headersFor(process, caller, secretIn(headers)),
      ...(bytes && { 'content-length': bytes.length }),
    };
    return new Promise((resolve, reject) => {
      const outgoing = request(url, { method, path, headers: sent, agent, signal }, resolve);
      const stopListening = this.roster.left.listen(
        (id) => id === process && outgoing.destroy(new Error('It left')),
      );
      outgoing.once('close', stopListening);
      outgoing.on('error', ({ syscall }: NodeJS.ErrnoException) =>
        reject(new RefusalError(refuseUnreachable(url, syscall !== 'connect' && syscall !== 'getaddrinfo'))),
      );
      outgoing.end(bytes);
    });
  }
}
