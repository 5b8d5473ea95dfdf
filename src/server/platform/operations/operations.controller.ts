import { Controller } from '@nestjs/common';
import { operationRoutes as routes } from '../../../protocol/operations.js';
import type { ReplyOf } from '../../../protocol/route.js';
import { refusal } from '../errors.js';
import type { Call } from '../http/call.js';
import { Incoming, Serves } from '../http/decorators.js';
import { Lifetime } from '../lifetime.js';
import { Metrics } from './metrics.js';

@Controller()
export class OperationsController {
  constructor(
    private readonly lifetime: Lifetime,
    private readonly metrics: Metrics,
  ) {}

  @Serves(routes.getHealth)
  health(): ReplyOf<typeof routes.getHealth> {
    return { status: 'ok' };
  }

  @Serves(routes.getReadiness)
  readiness(): ReplyOf<typeof routes.getReadiness> {
    const { waitingFor } = this.lifetime;
    if (waitingFor.length > 0)
      throw refusal('not_ready', `The server is waiting for ${waitingFor.join(' and ')}.`);
    return { status: 'ok' };
  }

  @Serves(routes.getMetrics)
  scrape(@Incoming() { reply }: Call<typeof routes.getMetrics>): Promise<string> {
    reply.type(this.metrics.registry.contentType);
    return this.metrics.registry.metrics();
  }
}
