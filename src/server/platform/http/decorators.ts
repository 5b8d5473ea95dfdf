import {
  applyDecorators,
  createParamDecorator,
  HttpCode,
  RequestMapping,
  RequestMethod,
  Res,
  SetMetadata,
  type ExecutionContext,
} from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { successStatus, type Route } from '../../../protocol/route.js';
import type { Release } from '../transit.js';
import type { Call } from './call.js';

export const ROUTE = Symbol('route');

export type AdmittedRequest = FastifyRequest & {
  call?: Call;
  /** Ends the count of a large body. */
  release?: Release | undefined;
  /** Another process answers it, and logs it. */
  isSentOn?: true;
};

/** Makes a controller's method the handler of a route, with that route's role, schemas and status. */
export function Serves(route: Route): MethodDecorator {
  return applyDecorators(
    sendResult,
    RequestMapping({ method: RequestMethod[route.method], path: route.path.replace(/{(\w+)}/g, ':$1') }),
    HttpCode(successStatus(route)),
    SetMetadata(ROUTE, route),
  );
}

/**
 * Has the handler send its own result. When Nest sends it, the request goes into a WeakMap, where it outlives
 * the young generation and makes each collection several times as long.
 */
const sendResult: MethodDecorator = (controller, name, descriptor: PropertyDescriptor) => {
  const handle = descriptor.value as (call: Call) => unknown;
  descriptor.value = async function (call: Call, reply: FastifyReply): Promise<void> {
    const result = await handle.call(this, call);
    if (!reply.sent) void reply.send(result);
  };
  Res()(controller, name, 1);
};

/** The `Call` that the guard prepared. */
export const Incoming = createParamDecorator(
  (_data: unknown, context: ExecutionContext) => context.switchToHttp().getRequest<AdmittedRequest>().call,
);
