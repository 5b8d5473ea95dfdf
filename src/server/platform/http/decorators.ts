import {
  applyDecorators,
  createParamDecorator,
  HttpCode,
  RequestMapping,
  RequestMethod,
  SetMetadata,
  type ExecutionContext,
} from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { successStatus, type Route } from '../../../protocol/route.js';
import type { Call } from './call.js';

export const ROUTE = Symbol('route');

export type AdmittedRequest = FastifyRequest & {
  call?: Call;
  /** Another process answers it, and logs it. */
  isSentOn?: true;
};

/** Makes a controller's method the handler of a route, with that route's role, schemas and status. */
export function Serves(route: Route): MethodDecorator {
  return applyDecorators(
    RequestMapping({ method: RequestMethod[route.method], path: route.path.replace(/{(\w+)}/g, ':$1') }),
    HttpCode(successStatus(route)),
    SetMetadata(ROUTE, route),
  );
}

/** The `Call` that the guard prepared. */
export const Incoming = createParamDecorator(
  (_data: unknown, context: ExecutionContext) => context.switchToHttp().getRequest<AdmittedRequest>().call,
);
