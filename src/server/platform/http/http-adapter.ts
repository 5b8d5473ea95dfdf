import { maxHeaderSize } from 'node:http';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyBaseLogger, FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { refuseInvalid } from '../../../engine/kernel/issues.js';
import type { Refusal } from '../../../engine/kernel/result.js';
import type { Config } from '../config.js';
import type { Log } from '../log.js';
import { closeWithProblem, sendProblem } from './problem.filter.js';

// A feature's url is a whole path, percent-encoded into one segment.
const LONGEST_PATH_SEGMENT = 4096;
const REQUEST_TIMEOUT_MS = 60_000;

export function createHttpAdapter(config: Config, log: Log): FastifyAdapter {
  const adapter = new FastifyAdapter({
    loggerInstance: log.pino.child({}, { level: config.logLevel === 'silent' ? 'silent' : 'warn' }),
    // `RequestHooks` logs requests, so none needs a logger of its own.
    childLoggerFactory: (logger: FastifyBaseLogger) => logger,
    // There is no middleware, and looking for some costs each request.
    skipMiddie: true,
    bodyLimit: config.limits.maxBodyBytes,
    requestTimeout: REQUEST_TIMEOUT_MS,
    routerOptions: { maxParamLength: LONGEST_PATH_SEGMENT, ignoreTrailingSlash: true },
    // `RequestHooks` answers instead, with a problem.
    return503OnClosing: false,
    clientErrorHandler: (error, socket) => closeWithProblem(socket, describeUnreadable(error)),
    frameworkErrors: (error: FastifyError, _request: FastifyRequest, reply: FastifyReply) =>
      sendProblem(reply, describeUnreadable(error)),
  });
  const fastify = adapter.getInstance();
  // A body is parsed only once its key is known.
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, bytes, done) => done(null, bytes));
  return adapter;
}

function describeUnreadable({ code, message }: { code: string; message: string }): Refusal {
  if (code !== 'HPE_HEADER_OVERFLOW')
    return refuseInvalid([{ path: [], message: message.slice(0, 200) }]).error;
  const detail = `The URL and headers are over the limit of ${maxHeaderSize} bytes (Node's --max-http-header-size).`;
  return { code: 'too_large', detail };
}
