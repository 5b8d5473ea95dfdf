import { Catch, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { OfrepError } from '../../protocol/ofrep.js';
import { toProblem } from '../../protocol/problems.js';
import { RefusalError } from '../platform/errors.js';
import { sendProblem } from '../platform/http/problem.filter.js';

/** Stock clients know a missing flag or a bad context only in OFREP's own shape. */
@Catch(RefusalError)
export class OfrepFilter implements ExceptionFilter {
  catch({ refusal }: RefusalError, host: ArgumentsHost): void {
    const http = host.switchToHttp();
    const reply = http.getResponse<FastifyReply>();
    const { status, detail, errors = [] } = toProblem(refusal);
    if (status !== 400 && status !== 404) return sendProblem(reply, refusal);
    const malformed = errors.some(({ path }) => path.startsWith('context'))
      ? 'INVALID_CONTEXT'
      : 'PARSE_ERROR';
    const { key } = http.getRequest<FastifyRequest<{ Params: { key?: string } }>>().params;
    const error: OfrepError = {
      key,
      errorCode: status === 404 ? 'FLAG_NOT_FOUND' : malformed,
      errorDetails: detail,
    };
    void reply.status(status).send(error);
  }
}
