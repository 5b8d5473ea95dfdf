import { Controller } from '@nestjs/common';
import { bundleRoutes as routes } from '../../protocol/bundles.js';
import type { Feature } from '../../protocol/features.js';
import { FeatureViews } from '../features/feature-views.js';
import type { Call } from '../platform/http/call.js';
import { Incoming, Serves } from '../platform/http/decorators.js';
import { etagOf } from '../platform/http/etag.js';
import { BundleRequests } from './bundle-requests.js';

@Controller()
export class BundlesController {
  constructor(
    private readonly requests: BundleRequests,
    private readonly views: FeatureViews,
  ) {}

  @Serves(routes.addBundle)
  async add(@Incoming() call: Call<typeof routes.addBundle>): Promise<Feature> {
    const { name, bundle } = call.body;
    await this.requests.add({ name, ...bundle }, call);
    const { feature, revision } = this.views.get(name);
    call.reply.header('etag', etagOf(revision));
    return feature;
  }

  @Serves(routes.removeBundle)
  remove(@Incoming() call: Call<typeof routes.removeBundle>): Promise<void> {
    return this.requests.remove(call.params.name, call);
  }
}
