import { Controller } from '@nestjs/common';
import { anyOf } from '../../engine/kernel/emitter.js';
import { fleetRoutes as routes, type AgentView, type Landing } from '../../protocol/fleet.js';
import type { Page } from '../../protocol/queries.js';
import type { Call } from '../platform/http/call.js';
import { Incoming, Serves } from '../platform/http/decorators.js';
import { asJson } from '../platform/http/json-reply.js';
import { Lifetime } from '../platform/lifetime.js';
import { Peers } from '../platform/peers.js';
import { RightOfWay } from '../platform/right-of-way.js';
import { Agents } from './agents.js';
import { Desires, type Answer } from './desires.js';
import { Followers } from './followers.js';
import { Landings } from './landings.js';

@Controller()
export class AgentsController {
  constructor(
    private readonly lifetime: Lifetime,
    private readonly peers: Peers,
    private readonly rightOfWay: RightOfWay,
    private readonly agents: Agents,
    private readonly desires: Desires,
    private readonly followers: Followers,
    private readonly landings: Landings,
  ) {}

  @Serves(routes.putAgent)
  async put(@Incoming() call: Call<typeof routes.putAgent>): Promise<string> {
    const agent = await this.agents.report(call.params.id, call.body, call);
    // One commit ends hundreds of these at once.
    await this.rightOfWay.giveWay();
    return asJson(call.reply, this.desires.answerFor(agent).text);
  }

  @Serves(routes.getDesired)
  async poll(@Incoming() { params, query, caller, reply }: Call<typeof routes.getDesired>): Promise<string> {
    const answer = (): Answer => {
      caller.requireValid();
      return this.desires.answerFor(this.agents.require(params.id));
    };
    const changes = anyOf({ listen: (wake) => this.followers.listen(params.id, wake) }, caller.revoked);
    const isNews = (): boolean => answer().desired.version !== query.version;
    await this.lifetime.waitFor(isNews, changes, query.wait, this.peers.lostTouch);
    return asJson(reply, answer().text);
  }

  @Serves(routes.listAgents)
  list(@Incoming() { query }: Call<typeof routes.listAgents>): Page<AgentView> {
    return this.agents.list(query);
  }

  @Serves(routes.getAgent)
  get(@Incoming() { params }: Call<typeof routes.getAgent>): AgentView {
    return this.agents.describe(this.agents.require(params.id));
  }

  @Serves(routes.deleteAgent)
  delete(@Incoming() call: Call<typeof routes.deleteAgent>): Promise<void> {
    return this.agents.delete(call.params.id, call);
  }

  @Serves(routes.getLanding)
  landing(@Incoming() call: Call<typeof routes.getLanding>): Promise<Landing> {
    return this.landings.read(call);
  }
}
