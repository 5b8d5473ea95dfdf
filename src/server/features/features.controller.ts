import { Controller } from '@nestjs/common';
import { featureRoutes as routes, type Pauser } from '../../protocol/features.js';
import type { ReplyOf } from '../../protocol/route.js';
import type { Call } from '../platform/http/call.js';
import { Incoming, Serves } from '../platform/http/decorators.js';
import { FeatureReplies } from './feature-replies.js';
import { FeatureViews } from './feature-views.js';
import { featuresToCsv } from './features-csv.js';
import { Pausers } from './pausers.js';

@Controller()
export class FeaturesController {
  constructor(
    private readonly views: FeatureViews,
    private readonly replies: FeatureReplies,
    private readonly pausers: Pausers,
  ) {}

  @Serves(routes.listFeatures)
  async list(
    @Incoming() { query, headers, reply }: Call<typeof routes.listFeatures>,
  ): Promise<ReplyOf<typeof routes.listFeatures> | string> {
    if (!headers.accept?.includes('text/csv')) return this.views.list(query);
    // A spreadsheet has no place for `next`, so it gets every row unless it asks for fewer.
    const { items, next } = await this.views.list({ ...query, limit: query.limit ?? Infinity });
    if (next) reply.header('x-next-page', next);
    reply.type('text/csv; charset=utf-8');
    return featuresToCsv(items);
  }

  @Serves(routes.getFeature)
  get(@Incoming() { params, reply }: Call<typeof routes.getFeature>): string {
    return this.replies.current(reply, params.name);
  }

  @Serves(routes.putPauser)
  putPauser(@Incoming() call: Call<typeof routes.putPauser>): Promise<Pauser> {
    return this.pausers.put(call.params.name, { tag: call.params.tag, ...call.body }, call);
  }

  @Serves(routes.deletePauser)
  deletePauser(@Incoming() call: Call<typeof routes.deletePauser>): Promise<void> {
    return this.pausers.delete(call.params.name, call.params.tag, call);
  }
}
