import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { FastifyReply } from 'fastify';
import type { Route } from '../../../protocol/route.js';
import { Access } from '../auth/access.js';
import type { Caller } from '../auth/caller.js';
import { Config } from '../config.js';
import { RightOfWay } from '../right-of-way.js';
import { Transit } from '../transit.js';
import { readCall } from './call.js';
import { ROUTE, type AdmittedRequest } from './decorators.js';
import { Waits } from './waits.js';

type Handler = ReturnType<ExecutionContext['getHandler']>;

/**
 * Checks the key, the rate and the role, and only then parses. Nest's validation pipe is not used
 * because it deletes keys such as `constructor`, which are ordinary names here.
 */
@Injectable()
export class RouteGuard implements CanActivate {
  /** By handler, since reading metadata is slow. */
  readonly #routes = new Map<Handler, Route>();

  constructor(
    private readonly reflector: Reflector,
    private readonly access: Access,
    private readonly config: Config,
    private readonly waits: Waits,
    private readonly rightOfWay: RightOfWay,
    private readonly transit: Transit,
  ) {}

  canActivate(context: ExecutionContext): boolean | Promise<boolean> {
    // Socket messages are admitted by `SocketMessages`.
    if (context.getType() !== 'http') return true;
    const route = this.#routes.get(context.getHandler()) ?? this.#learnRoute(context.getHandler());
    if (route.role === 'anyone') return true;

    const http = context.switchToHttp();
    const request = http.getRequest<AdmittedRequest>();
    const caller = this.access.authenticate(request.headers);
    const { role, admitsPlayers } = route;
    const admit = (): boolean => {
      this.access.admit(caller, role, admitsPlayers);
      if (caller.player) this.#confine(caller, request);
      if (Buffer.isBuffer(request.body)) request.release = this.transit.admit(request.body.length);
      const { maxJsonDepth } = this.config.limits;
      request.call = readCall(route, caller, request, http.getResponse<FastifyReply>(), maxJsonDepth);
      this.waits.enter(request.call);
      if (route.method !== 'GET' && (role === 'operator' || role === 'admin'))
        request.call.reply.raw.once('close', this.rightOfWay.take());
      return true;
    };
    if (caller.player) return caller.player.confirmPresence().then(admit);
    // The key may be deleted meanwhile.
    const waiting = route.givesWay && this.rightOfWay.giveWay();
    return waiting ? waiting.then(() => caller.requireValid()).then(admit) : admit();
  }

  #learnRoute(handler: Handler): Route {
    const route = this.reflector.get<Route | undefined>(ROUTE, handler);
    if (!route) throw new Error(`${handler.name} does not say which route it serves`);
    this.#routes.set(handler, route);
    return route;
  }

  #confine(caller: Caller, { params, body }: AdmittedRequest): void {
    const { world } = params as { readonly world?: string };
    if (world !== undefined) caller.requireWorld(world);
    if (Buffer.isBuffer(body)) this.access.limitPlayerBody(body.length);
  }
}
