import { Controller } from '@nestjs/common';
import type { Feature } from '../../protocol/features.js';
import { killSwitchRoutes as routes } from '../../protocol/kill-switch.js';
import type { Call } from '../platform/http/call.js';
import { Incoming, Serves } from '../platform/http/decorators.js';
import { etagOf } from '../platform/http/etag.js';
import { answerProgress } from '../platform/settling.js';
import { KillSwitches } from './kill-switches.js';

@Controller()
export class KillSwitchController {
  constructor(private readonly switches: KillSwitches) {}

  @Serves(routes.putKillSwitch)
  async put(@Incoming() call: Call<typeof routes.putKillSwitch>): Promise<Feature> {
    const { feature, revision } = answerProgress(call.reply, await this.switches.engage(call, call.body));
    call.reply.header('etag', etagOf(revision));
    return feature;
  }

  @Serves(routes.deleteKillSwitch)
  delete(@Incoming() call: Call<typeof routes.deleteKillSwitch>): Promise<void> {
    return this.switches.lift(call);
  }
}
