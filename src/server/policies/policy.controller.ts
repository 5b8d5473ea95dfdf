import { Controller } from '@nestjs/common';
import type { Policy } from '../../engine/features/policy.js';
import { policyRoutes as routes } from '../../protocol/policy.js';
import type { Call } from '../platform/http/call.js';
import { Incoming, Serves } from '../platform/http/decorators.js';
import { etagOf } from '../platform/http/etag.js';
import { answerProgress } from '../platform/settling.js';
import { PolicyStore } from './policy-store.js';

@Controller()
export class PolicyController {
  constructor(private readonly policies: PolicyStore) {}

  @Serves(routes.getPolicy)
  get(@Incoming() { reply }: Call<typeof routes.getPolicy>): Policy {
    const { policy, revision } = this.policies.current;
    reply.header('etag', etagOf(revision));
    return policy;
  }

  @Serves(routes.putPolicy)
  async put(@Incoming() call: Call<typeof routes.putPolicy>): Promise<Policy> {
    const { policy, revision } = answerProgress(
      call.reply,
      await this.policies.replace(call.body, call, call.query.wait),
    );
    call.reply.header('etag', etagOf(revision));
    return policy;
  }
}
