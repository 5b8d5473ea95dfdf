import { Injectable } from '@nestjs/common';
import type { DestinationState } from '../../engine/features/states.js';
import { errorOf, reportOf, standingOf, type Agent, type Standing } from '../../engine/fleet/agent.js';
import { anyOf } from '../../engine/kernel/emitter.js';
import { compareNames } from '../../engine/kernel/names.js';
import type { fleetRoutes, Landing } from '../../protocol/fleet.js';
import { DEFAULT_PAGE_SIZE } from '../../protocol/queries.js';
import { Ceilings } from '../features/ceilings.js';
import { FeatureCatalog } from '../features/feature-catalog.js';
import type { Call } from '../platform/http/call.js';
import { Lifetime } from '../platform/lifetime.js';
import { AgentStore } from './agent-store.js';
import { Desires } from './desires.js';
import { Stragglers } from './stragglers.js';

const WORST_FIRST: readonly Standing[] = ['failed', 'stale', 'pending', 'held'];

/** How far a feature's target has landed on the fleet. */
@Injectable()
export class Landings {
  constructor(
    private readonly lifetime: Lifetime,
    private readonly catalog: FeatureCatalog,
    private readonly ceilings: Ceilings,
    private readonly store: AgentStore,
    private readonly desires: Desires,
  ) {}

  async read({ params, query, caller }: Call<typeof fleetRoutes.getLanding>): Promise<Landing> {
    const { name } = this.catalog.require(params.name);
    const stragglers = new Stragglers(this.store);
    const hasLanded = (): boolean => {
      caller.requireValid();
      return !stragglers.areAny((agent) => this.#standingOf(agent, name) === 'pending');
    };
    const changes = anyOf(this.store.updated, this.desires.changed, caller.revoked);
    if (query.wait > 0) await this.lifetime.waitFor(hasLanded, changes, query.wait);
    return this.#count(name, query.limit ?? DEFAULT_PAGE_SIZE);
  }

  #count(feature: string, limit: number): Landing {
    const judged = this.store.all().map((agent) => ({ agent, status: this.#standingOf(agent, feature) }));
    const counts = { converged: 0, pending: 0, held: 0, failed: 0, stale: 0 };
    for (const { status } of judged) counts[status] += 1;
    const agents = judged
      .filter(({ status }) => status !== 'converged')
      .sort(
        (a, b) =>
          WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status) ||
          compareNames(a.agent.id, b.agent.id),
      )
      .slice(0, limit)
      .map(({ agent, status }) => ({
        id: agent.id,
        status,
        labels: agent.labels,
        desired: this.#desiredOf(agent, feature),
        state: reportOf(agent, feature)?.state ?? null,
        error: errorOf(agent, feature) ?? null,
      }));
    return { total: judged.length, ...counts, agents };
  }

  #standingOf(agent: Agent, feature: string): Standing {
    return standingOf(
      agent,
      feature,
      this.#desiredOf(agent, feature),
      this.ceilings.forAgents(feature) !== 'Active',
    );
  }

  /** A raise that this server is still trying counts already, or the old state would pass for success. */
  #desiredOf(agent: Agent, feature: string): DestinationState {
    return this.desires.expected.desiredOf(agent).get(feature) ?? 'Installed';
  }
}
