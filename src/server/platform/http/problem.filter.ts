import { STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { Catch, HttpException, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { refuseInvalid } from '../../../engine/kernel/issues.js';
import { didYouMean } from '../../../engine/kernel/names.js';
import type { Refusal } from '../../../engine/kernel/result.js';
import { toProblem } from '../../../protocol/problems.js';
import { ROUTE_GROUPS } from '../../../protocol/routes.js';
import { worldRoutes } from '../../../protocol/worlds/worlds.js';
import { Config } from '../config.js';
import { flagOf } from '../limits.js';
import { Log } from '../log.js';
import type { AdmittedRequest } from './decorators.js';

export function sendProblem(reply: FastifyReply, refusal: Refusal): void {
  const problem = toProblem(refusal);
  if (problem.status === 401) reply.header('www-authenticate', 'Bearer');
  if (problem.status === 429 || problem.status === 503) reply.header('retry-after', '1');
  void reply.status(problem.status).type('application/problem+json').send(JSON.stringify(problem));
}

/** For a request that never reaches Fastify. */
export function closeWithProblem(socket: Duplex, refusal: Refusal): void {
  const problem = toProblem(refusal);
  const body = JSON.stringify(problem);
  const head = [
    `HTTP/1.1 ${problem.status} ${STATUS_CODES[problem.status]}`,
    'Connection: close',
    'Content-Type: application/problem+json',
    `Content-Length: ${Buffer.byteLength(body)}`,
  ];
  const destroy = (): void => void socket.destroy();
  if (socket.writable) socket.on('error', destroy).end(`${head.join('\r\n')}\r\n\r\n${body}`, destroy);
  else destroy();
}

/** Turns whatever a request throws into an RFC 9457 problem. */
@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(
    private readonly config: Config,
    private readonly log: Log,
  ) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const http = host.switchToHttp();
    const isFromFramework = error instanceof HttpException && error.getStatus() < 500;
    const refusal = isFromFramework
      ? this.#reword(error, http.getRequest<FastifyRequest>())
      : this.log.explain(error);
    const caller = http.getRequest<AdmittedRequest>().call?.caller;
    sendProblem(http.getResponse<FastifyReply>(), caller?.censor(refusal) ?? refusal);
  }

  #reword(error: HttpException, request: FastifyRequest): Refusal {
    if (error.getStatus() === 404) return { code: 'not_found', detail: describeMissingRoute(request) };
    if (error.getStatus() !== 413) return refuseInvalid([{ path: [], message: error.message }]).error;
    const detail = `The body is over the limit of ${this.config.limits.maxBodyBytes} bytes (${flagOf('maxBodyBytes')}).`;
    return { code: 'too_large', detail: detail + cureForBody(request) };
  }
}

/** A snapshot is the one body that cannot be sent in parts. */
function cureForBody({ method, routeOptions, headers }: FastifyRequest): string {
  if (method !== 'POST' || routeOptions.url !== worldRoutes.createWorld.path) return '';
  const size = headers['content-length'] ?? 'its size';
  return ` To restore a snapshot this large, start the server with ${flagOf('maxBodyBytes')} set to ${size} or more.`;
}

function describeMissingRoute({ method, url }: FastifyRequest): string {
  const [path = ''] = url.split('?');
  const segments = path.split('/');
  const fill = (template: string): string =>
    template
      .split('/')
      .map((segment, index) => (segment.startsWith('{') ? (segments[index] ?? segment) : segment))
      .join('/');
  const routes = Object.values(ROUTE_GROUPS).flatMap((group) => Object.values(group));
  const methods = routes.filter((route) => fill(route.path) === path).map((route) => route.method);
  const hint =
    methods.length > 0
      ? ` That path takes ${methods.join(', ')}.`
      : didYouMean(
          path,
          routes.map((route) => fill(route.path)),
        );
  return `There is no route ${method} ${path}.${hint} /docs lists them all.`;
}
