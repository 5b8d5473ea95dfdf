import { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { invalidRequest } from '../../../protocol/problems.js';
import type { Config } from '../config.js';
import type { Log } from '../log.js';
import { sendProblem } from './problem.filter.js';

// A feature's url is a whole path, percent-encoded into one segment.
const LONGEST_PATH_SEGMENT = 4096;
const REQUEST_TIMEOUT_MS = 60_000;

export function createHttpAdapter(config: Config, log: Log): FastifyAdapter {
  const adapter = new FastifyAdapter({
    loggerInstance: log.pino.child({}, { level: config.logLevel === 'silent' ? 'silent' : 'warn' }),
    bodyLimit: config.limits.maxBodyBytes,
    requestTimeout: REQUEST_TIMEOUT_MS,
    routerOptions: { maxParamLength: LONGEST_PATH_SEGMENT, ignoreTrailingSlash: true },
    frameworkErrors: (error: FastifyError, _request: FastifyRequest, reply: FastifyReply) =>
      sendProblem(reply, invalidRequest([{ path: [], message: error.message.slice(0, 200) }])),
  });
  const fastify = adapter.getInstance();
  // A body is JSON whatever its declared type, so `curl -d` works, and it is parsed only once its key is known.
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, bytes, done) => done(null, bytes));
  return adapter;
}
