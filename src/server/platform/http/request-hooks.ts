import type { IncomingHttpHeaders } from 'node:http';
import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyReply } from 'fastify';
import type { Refusal } from '../../../engine/kernel/result.js';
import { Access } from '../auth/access.js';
import { STOPPING } from '../errors.js';
import { Lifetime } from '../lifetime.js';
import { Log } from '../log.js';
import { Metrics } from '../operations/metrics.js';
import { LARGE_BYTES, STALLED_READER_MS, Transit } from '../transit.js';
import type { AdmittedRequest } from './decorators.js';
import { closeWithConnection } from './pipelining.js';
import { sendProblem } from './problem.filter.js';
import { Waits } from './waits.js';

/** It costs no more to keep than its headers may, so its key is looked up only once, by the guard. */
const SMALL_BODY_BYTES = 16 * 1024;

/** What happens around every request, whether or not it has a route. */
@Injectable()
export class RequestHooks {
  constructor(
    private readonly access: Access,
    private readonly lifetime: Lifetime,
    private readonly metrics: Metrics,
    private readonly log: Log,
    private readonly waits: Waits,
    private readonly transit: Transit,
  ) {}

  install(fastify: FastifyInstance): void {
    fastify.addHook('onRequest', (request, reply, done) => {
      if (!reply.raw.socket) closeWithConnection(reply.raw);
      // A body is JSON whatever its declared type, so `curl -d` works.
      if ('content-type' in request.headers) request.headers['content-type'] = undefined;
      const foreign = this.access.refuseForeign(request.headers);
      if (foreign) sendProblem(reply, foreign.refusal);
      else if (this.lifetime.isStopping) sendProblem(reply, STOPPING);
      else done();
    });
    // Later than `onRequest`, so that a refusal has its CORS headers.
    fastify.addHook('preParsing', (request, reply, _payload, done) => {
      const refusal = this.#refuseBody(request.headers);
      if (refusal) sendProblem(reply, refusal);
      else done();
    });
    fastify.addHook('onSend', (request: AdmittedRequest, reply, payload, done) => {
      this.waits.leave(reply);
      request.release?.();
      if (typeof payload === 'string' && payload.length > LARGE_BYTES)
        this.#countUnread(request, reply, payload);
      done();
    });
    fastify.addHook('onResponse', (request, reply, done) => {
      this.#record(request, reply);
      // A kept-alive connection would otherwise hold up the stop.
      if (this.lifetime.isStopping) request.socket.end();
      done();
    });
  }

  /** Keeps a stranger's body out of memory. No route that needs no key takes one. */
  #refuseBody(headers: IncomingHttpHeaders): Refusal | undefined {
    const bytes = Number(headers['content-length'] ?? 0);
    if (bytes <= SMALL_BODY_BYTES && headers['transfer-encoding'] === undefined) return undefined;
    try {
      if (this.access.authenticate(headers).player) this.access.limitPlayerBody(bytes);
      return undefined;
    } catch (error) {
      return this.log.explain(error);
    }
  }

  #countUnread({ call, socket }: AdmittedRequest, { raw }: FastifyReply, text: string): void {
    socket.setTimeout(STALLED_READER_MS);
    // A stranger must not use up what callers share.
    if (!call || raw.destroyed) return;
    // A write has been applied, a kill switch wakes all agents at once, and metrics matter most under strain.
    const { method, givesWay, path } = call.route;
    const mayRefuse = method === 'GET' && !givesWay && path.startsWith('/v1/');
    const bytes = Buffer.byteLength(text);
    const release = mayRefuse ? this.transit.admit(bytes) : this.transit.count(bytes);
    if (release) raw.once('close', release);
  }

  /** The route's pattern is recorded and never the URL, which may hold anything. */
  #record(
    { method, routeOptions, call, isSentOn }: AdmittedRequest,
    { statusCode: status, elapsedTime }: FastifyReply,
  ): void {
    const route = routeOptions.url ?? 'none';
    this.metrics.requestSeconds.observe({ method, route, status }, elapsedTime / 1000);
    const level =
      (method === 'GET' || call?.route.isRoutine || isSentOn) && status !== 401 && status !== 403
        ? 'debug'
        : 'info';
    if (!this.log.requests.isLevelEnabled(level)) return;
    this.log.requests[level](
      { method, route, status, ms: Math.round(elapsedTime), by: call?.caller.name },
      'request',
    );
  }
}
