import http, { type ClientRequest, type IncomingMessage } from 'node:http';
import https from 'node:https';
import type { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { Refusal } from '../../../engine/kernel/result.js';
import { secretIn } from '../../platform/auth/access.js';
import type { Caller } from '../../platform/auth/caller.js';
import { Config } from '../../platform/config.js';
import { refusal, RefusalError } from '../../platform/errors.js';
import { flagOf } from '../../platform/limits.js';
import { Transit } from '../../platform/transit.js';
import { Roster } from '../membership/roster.js';
import { Tally } from '../tally.js';
import { Reach } from './reach.js';
import { Tickets } from './tickets.js';

const PASSED_ON = ['accept', 'idempotency-key', 'if-match', 'last-event-id'];
/** Sooner than the other side does, or a request could meet a connection that is just being closed. */
const KEEP_ALIVE = { keepAlive: true, timeout: 30_000 };
const CONNECT_TIMEOUT_MS = 5000;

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
  /** By process and limit. */
  readonly #unanswered = new Tally();

  constructor(
    private readonly config: Config,
    private readonly transit: Transit,
    private readonly roster: Roster,
    private readonly reach: Reach,
    private readonly tickets: Tickets,
  ) {}

  async send(
    process: string,
    request: FastifyRequest,
    caller: Caller,
    signal: AbortSignal,
  ): Promise<IncomingMessage> {
    // A read may be a long poll, and those must not crowd out writes.
    const limitName = request.method === 'GET' ? 'maxWaits' : 'maxQueuedWrites';
    const [limit, queue] = [this.config.limits[limitName], `${process} ${limitName}`];
    if (this.#unanswered.of(queue) >= limit) {
      throw refusal(
        'rate_limited',
        `${limit} requests are already waiting for the process that is to answer (${flagOf(limitName)}). Try again shortly.`,
      );
    }
    const release = this.transit.admit(bodyOf(request)?.length ?? 0);
    this.#unanswered.add(queue, 1);
    try {
      return await this.#deliver(process, this.#open(process, request, caller, signal), bodyOf(request));
    } finally {
      this.#unanswered.add(queue, -1);
      release?.();
    }
  }

  #open(process: string, incoming: FastifyRequest, caller: Caller, signal: AbortSignal): ClientRequest {
    const url = this.roster.get(process)?.url;
    if (url === undefined) throw new RefusalError(refuseUnreachable(url, false));
    const [{ request }, agent] = url.startsWith('https:')
      ? [https, this.#agents.https]
      : [http, this.#agents.http];
    const [{ method, url: path, headers }, body] = [incoming, bodyOf(incoming)];
    const sent = {
      ...Object.fromEntries(
        PASSED_ON.flatMap((name) => (headers[name] === undefined ? [] : [[name, headers[name]]])),
      ),
      ...this.tickets.headersFor(process, caller, secretIn(headers)),
      ...(body && { 'content-length': body.length }),
    };
    return request(url, { method, path, headers: sent, agent, signal });
  }

  /** Gives up if the process leaves the cluster, as one that has frozen will. */
  #deliver(process: string, outgoing: ClientRequest, body: Buffer | undefined): Promise<IncomingMessage> {
    const url = this.roster.get(process)?.url;
    const stopListening = this.roster.left.listen(
      (id) => id === process && outgoing.destroy(new Error('It left')),
    );
    let mayHaveArrived = false;
    outgoing.once('close', stopListening);
    outgoing.once('socket', (socket) => whenConnected(socket, () => (mayHaveArrived = true)));
    return new Promise((resolve, reject) => {
      outgoing.once('response', resolve).on('error', (error) => {
        if (!mayHaveArrived && error.name !== 'AbortError') this.reach.noteFailure(process, error);
        reject(new RefusalError(refuseUnreachable(url, mayHaveArrived)));
      });
      outgoing.end(body);
    });
  }
}

function bodyOf({ body }: FastifyRequest): Buffer | undefined {
  return Buffer.isBuffer(body) ? body : undefined;
}

/** It gives up after a while, since the system would go on for minutes with an address that drops packets. */
function whenConnected(socket: Socket, connected: () => void): void {
  if (!socket.connecting) return connected();
  const timer = setTimeout(() => socket.destroy(new Error('connect timed out')), CONNECT_TIMEOUT_MS);
  socket.once('close', () => clearTimeout(timer));
  socket.once(socket instanceof TLSSocket ? 'secureConnect' : 'connect', () => {
    clearTimeout(timer);
    connected();
  });
}
