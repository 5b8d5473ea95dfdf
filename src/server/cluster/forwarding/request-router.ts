import type { OutgoingHttpHeaders } from 'node:http';
import { pipeline } from 'node:stream';
import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { projectRoutes } from '../../../protocol/project.js';
import { worldRoutes } from '../../../protocol/worlds/worlds.js';
import { Access } from '../../platform/auth/access.js';
import type { Caller } from '../../platform/auth/caller.js';
import { keyOf } from '../../platform/database/receipts.js';
import type { AdmittedRequest } from '../../platform/http/decorators.js';
import { sendProblem } from '../../platform/http/problem.filter.js';
import { Lifetime } from '../../platform/lifetime.js';
import { Log } from '../../platform/log.js';
import { Barrier } from './barrier.js';
import { Courier } from './courier.js';
import { Destinations, worldOfStream } from './destinations.js';
import { hasTicket } from './tickets.js';

const READS_SHARED_STATE = /^\/(v1|ofrep)\//;
const TELLS_THE_FLEET = /^\/(v1\/agents\/|ofrep\/)/;
/** Not a kill switch, which is safe by any content. */
const MOVES_TARGETS = /^\/v1\/(features|changes|schedules|rollouts)(?!.*kill-switch)/;
const OF_ONE_CONNECTION = new Set(['connection', 'keep-alive', 'transfer-encoding']);

/** Holds each request at the barrier, and sends it on if another process has what it is about. */
@Injectable()
export class RequestRouter {
  constructor(
    private readonly lifetime: Lifetime,
    private readonly log: Log,
    private readonly access: Access,
    private readonly barrier: Barrier,
    private readonly destinations: Destinations,
    private readonly courier: Courier,
  ) {}

  /** Before any hook that looks a key up. */
  install(fastify: FastifyInstance): void {
    const refuse = (reply: FastifyReply, error: unknown): void => sendProblem(reply, this.log.explain(error));
    fastify.addHook('preParsing', ({ routeOptions: { url = '' } }, reply, _payload, done) => {
      if (!READS_SHARED_STATE.test(url)) return done();
      this.barrier.pass().then(
        () => done(),
        (error: unknown) => refuse(reply, error),
      );
    });
    fastify.addHook('preHandler', (request, reply, done) => {
      try {
        if (!this.#sendOn(request, reply)) done();
      } catch (error) {
        refuse(reply, error);
      }
    });
  }

  #sendOn(request: AdmittedRequest, reply: FastifyReply): boolean {
    const { url = '' } = request.routeOptions;
    if (TELLS_THE_FLEET.test(url)) this.destinations.requireContent();
    if (!url.startsWith('/v1/') || hasTicket(request.headers)) return false;
    // It left while it was at the barrier, so no `close` is to come.
    if (reply.raw.destroyed) return Boolean(reply.hijack());
    const caller = this.access.authenticate(request.headers);
    const isWrite = request.method !== 'GET' && request.method !== 'HEAD';
    const process = this.#destinationOf(request, reply, caller);
    if (process === undefined) {
      if (isWrite && MOVES_TARGETS.test(url)) this.destinations.requireContent();
      return false;
    }
    request.isSentOn = true;
    this.#forward(process, request, reply, caller).catch((error: unknown) =>
      sendProblem(reply, this.log.explain(error)),
    );
    return true;
  }

  #destinationOf(
    { method, routeOptions: { url }, params, query, headers }: FastifyRequest,
    reply: FastifyReply,
    caller: Caller,
  ): string | undefined {
    const world =
      caller.player?.world ??
      (params as { world?: string }).world ??
      worldOfStream((query as { stream?: unknown }).stream);
    if (world !== undefined) return this.destinations.ofWorld(world);
    // Both must hold the machines still.
    const isRemoval = method === 'DELETE' && url === '/v1/features/:name';
    if (isRemoval || url === projectRoutes.rescanProject.path) return this.destinations.ofLeader();
    if (method !== 'POST' || url !== worldRoutes.createWorld.path) return undefined;
    const key = headers['idempotency-key'];
    const madeBy = key === undefined ? undefined : keyOf({ credential: caller.id, key: String(key) });
    return this.destinations.ofNewWorld(madeBy, (ended) => reply.raw.once('close', ended));
  }

  async #forward(
    process: string,
    request: FastifyRequest,
    reply: FastifyReply,
    caller: Caller,
  ): Promise<void> {
    const abandon = new AbortController();
    // A stream or a long poll would hold up the stop.
    const stopListening = this.lifetime.stopping.listen(() => request.method === 'GET' && abandon.abort());
    reply.raw.once('close', () => {
      stopListening();
      if (!reply.raw.writableFinished) abandon.abort();
    });
    const response = await this.courier.send(process, request, caller, abandon.signal);
    const headers = Object.entries(response.headers).filter(([name]) => !OF_ONE_CONNECTION.has(name));
    const { raw } = reply.hijack();
    raw.writeHead(response.statusCode ?? 503, {
      ...Object.fromEntries(headers),
      ...(reply.getHeaders() as OutgoingHttpHeaders),
    });
    if (response.headers['content-length'] === undefined) raw.flushHeaders();
    pipeline(response, raw, () => undefined);
  }
}
