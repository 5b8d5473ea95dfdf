import { Controller } from '@nestjs/common';
import type { Page } from '../../../protocol/queries.js';
import { rolloutRoutes as routes, type Rollout } from '../../../protocol/rollouts.js';
import type { Call } from '../../platform/http/call.js';
import { Incoming, Serves } from '../../platform/http/decorators.js';
import { Rollouts } from './rollouts.js';

type SteeringCall = Call<typeof routes.pauseRollout>;

@Controller()
export class RolloutsController {
  constructor(private readonly rollouts: Rollouts) {}

  @Serves(routes.createRollout)
  create(@Incoming() call: Call<typeof routes.createRollout>): Promise<Rollout> {
    return this.rollouts.create(call.body, call);
  }

  @Serves(routes.listRollouts)
  list(@Incoming() { query }: Call<typeof routes.listRollouts>): Page<Rollout> {
    return this.rollouts.list(query);
  }

  @Serves(routes.getRollout)
  get(@Incoming() { params }: Call<typeof routes.getRollout>): Rollout {
    return this.rollouts.get(params.id);
  }

  @Serves(routes.pauseRollout)
  pause(@Incoming() call: SteeringCall): Promise<Rollout> {
    return this.rollouts.steer(call.params.id, 'pause', call);
  }

  @Serves(routes.resumeRollout)
  resume(@Incoming() call: SteeringCall): Promise<Rollout> {
    return this.rollouts.steer(call.params.id, 'resume', call);
  }

  @Serves(routes.abortRollout)
  abort(@Incoming() call: SteeringCall): Promise<Rollout> {
    return this.rollouts.steer(call.params.id, 'abort', call);
  }
}
