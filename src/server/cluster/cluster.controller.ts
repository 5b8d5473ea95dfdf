import { Controller } from '@nestjs/common';
import { clusterRoutes as routes, type Cluster } from '../../protocol/cluster.js';
import { Serves } from '../platform/http/decorators.js';
import { ClusterView } from './cluster-view.js';

@Controller()
export class ClusterController {
  constructor(private readonly view: ClusterView) {}

  @Serves(routes.getCluster)
  get(): Cluster {
    return this.view.describe();
  }
}
