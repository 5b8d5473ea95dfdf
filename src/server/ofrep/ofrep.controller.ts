import { createHash } from 'node:crypto';
import { Controller, UseFilters } from '@nestjs/common';
import { ofrepRoutes as routes, type OfrepEvaluation } from '../../protocol/ofrep.js';
import type { Call } from '../platform/http/call.js';
import { Incoming, Serves } from '../platform/http/decorators.js';
import { etagOf, namesTag } from '../platform/http/etag.js';
import { Evaluator } from './evaluator.js';
import { OfrepFilter } from './ofrep.filter.js';

@Controller()
@UseFilters(OfrepFilter)
export class OfrepController {
  constructor(private readonly evaluator: Evaluator) {}

  @Serves(routes.evaluateFlag)
  one(@Incoming() { params, body }: Call<typeof routes.evaluateFlag>): OfrepEvaluation {
    return this.evaluator.evaluate(params.key, body.context);
  }

  @Serves(routes.evaluateFlags)
  all(@Incoming() { body, headers, reply }: Call<typeof routes.evaluateFlags>): string | undefined {
    const text = JSON.stringify({ flags: this.evaluator.evaluateAll(body.context) });
    const tag = createHash('sha256').update(text).digest('base64url');
    reply.header('etag', etagOf(tag));
    if (namesTag(headers['if-none-match'] ?? '', tag)) return void reply.status(304);
    reply.type('application/json; charset=utf-8');
    return text;
  }
}
