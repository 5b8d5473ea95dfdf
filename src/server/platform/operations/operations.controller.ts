import { finished, type Readable } from 'node:stream';
import { Controller } from '@nestjs/common';
import { operationRoutes as routes } from '../../../protocol/operations.js';
import type { ReplyOf } from '../../../protocol/route.js';
import { refusal } from '../errors.js';
import type { Call } from '../http/call.js';
import { Incoming, Serves } from '../http/decorators.js';
import { Lifetime } from '../lifetime.js';
import { STALLED_READER_MS } from '../transit.js';
import { Backups } from './backups.js';
import { Metrics } from './metrics.js';

@Controller()
export class OperationsController {
  constructor(
    private readonly lifetime: Lifetime,
    private readonly metrics: Metrics,
    private readonly backups: Backups,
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

  @Serves(routes.getBackup)
  async backup(@Incoming() { reply }: Call<typeof routes.getBackup>): Promise<Readable> {
    const { stream, bytes } = await this.backups.take();
    // A caller that has left, or stops reading, must not keep its copy's space.
    finished(reply.raw, () => stream.destroy());
    reply.raw.setTimeout(STALLED_READER_MS, () => reply.raw.destroy());
    reply.type(routes.getBackup.downloads).headers({
      'content-length': bytes,
      'content-disposition': `attachment; filename="gameplane-${new Date().toISOString().replace(/[-:]|\.\d+/g, '')}.db"`,
      'cache-control': 'no-store',
    });
    return stream;
  }
}
