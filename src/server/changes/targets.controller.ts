import { Controller } from '@nestjs/common';
import { targetRoutes as routes, type Plan } from '../../protocol/targets.js';
import { FeatureReplies } from '../features/feature-replies.js';
import type { Call } from '../platform/http/call.js';
import { Incoming, Serves } from '../platform/http/decorators.js';
import { answerProgress } from '../platform/settling.js';
import { StateRequests, type StateRequest, type Wish } from './state-requests.js';

type RaiseCall = Call<typeof routes.register>;
type LowerCall = Call<typeof routes.deactivate>;
type Answer = Promise<string | Plan>;

@Controller()
export class TargetsController {
  constructor(
    private readonly requests: StateRequests,
    private readonly replies: FeatureReplies,
  ) {}

  @Serves(routes.setTargetState)
  set(@Incoming() call: Call<typeof routes.setTargetState>): Answer {
    return this.#ask(call, { bound: 'exactly', state: call.body.targetState, scope: call.body.scope });
  }

  @Serves(routes.register)
  register(@Incoming() call: RaiseCall): Answer {
    return this.#ask(call, { bound: 'atLeast', state: 'Registered' });
  }

  @Serves(routes.load)
  load(@Incoming() call: RaiseCall): Answer {
    return this.#ask(call, { bound: 'atLeast', state: 'Loaded' });
  }

  @Serves(routes.activate)
  activate(@Incoming() call: Call<typeof routes.activate>): Answer {
    return this.#ask(call, { bound: 'atLeast', state: 'Active', scope: call.body.scope });
  }

  @Serves(routes.deactivate)
  deactivate(@Incoming() call: LowerCall): Answer {
    return this.#ask(call, { bound: 'atMost', state: 'Loaded' });
  }

  @Serves(routes.unload)
  unload(@Incoming() call: Call<typeof routes.unload>): Answer {
    return this.#ask(call, { bound: 'atMost', state: call.body.keepRegistered ? 'Registered' : 'Installed' });
  }

  @Serves(routes.release)
  release(@Incoming() call: LowerCall): Answer {
    return this.#ask(call, { bound: 'atMost', state: 'StatusKnown' });
  }

  @Serves(routes.terminate)
  terminate(@Incoming() call: LowerCall): Answer {
    return this.#ask(call, { bound: 'atMost', state: 'Terminal' });
  }

  @Serves(routes.uninstall)
  uninstall(@Incoming() call: LowerCall): Answer {
    this.requests.requireBundle(call);
    return this.#ask(call, { bound: 'atMost', state: 'Uninstalled' });
  }

  @Serves(routes.cancel)
  cancel(@Incoming() call: LowerCall): Answer {
    return this.#ask(call, 'cancel');
  }

  async #ask(call: Omit<RaiseCall, 'body'> & StateRequest, wish: Wish): Answer {
    if (call.query.dryRun) return this.requests.rehearse(call, wish);
    return this.replies.of(call.reply, answerProgress(call.reply, await this.requests.perform(call, wish)));
  }
}
