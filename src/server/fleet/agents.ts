import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { reportOf } from '../../engine/fleet/agent.js';
import { compareNames } from '../../engine/kernel/names.js';
import {
  DEFAULT_TTL_SECONDS,
  type AgentReport,
  type AgentView,
  type fleetRoutes,
} from '../../protocol/fleet.js';
import type { Page } from '../../protocol/queries.js';
import type { QueryOf } from '../../protocol/route.js';
import { FeatureCatalog } from '../features/feature-catalog.js';
import { Access } from '../platform/auth/access.js';
import type { Caller } from '../platform/auth/caller.js';
import { Config } from '../platform/config.js';
import { refusal } from '../platform/errors.js';
import type { Write } from '../platform/http/call.js';
import { formatInstant } from '../platform/instants.js';
import { flagOf } from '../platform/limits.js';
import { Metrics } from '../platform/operations/metrics.js';
import { paginate } from '../platform/paging.js';
import { invalidInput } from '../platform/parse-input.js';
import { AgentStore, type StoredAgent } from './agent-store.js';
import { Presence } from './presence.js';

type AgentWrite = Pick<Write, 'caller' | 'idempotency'>;

/** Takes agents' reports, and shows them. */
@Injectable()
export class Agents {
  constructor(
    private readonly config: Config,
    private readonly access: Access,
    private readonly catalog: FeatureCatalog,
    private readonly store: AgentStore,
    private readonly presence: Presence,
    metrics: Metrics,
  ) {
    metrics.gauge('agents', 'Agents, by whether they are stale.', ['stale'], (gauge) => {
      for (const { stale } of store.all()) gauge.inc({ stale: String(stale) });
    });
  }

  require(id: string, agent = this.store.get(id)): StoredAgent {
    if (agent) return agent;
    throw refusal('not_found', `There is no agent "${id}". PUT /v1/agents/${id} registers it.`);
  }

  /** A report with no news only keeps the agent alive, and needs no write. */
  async report(id: string, report: AgentReport, { caller, idempotency }: AgentWrite): Promise<StoredAgent> {
    const known = this.store.get(id);
    if (known?.owner === caller.id && !known.stale) {
      this.presence.see(known);
      const isSettled = !idempotency && !this.store.isBeingEdited(id);
      if (isSettled && this.#merge(id, known, report, caller) === known) return known;
    }
    let reported: StoredAgent | undefined;
    await this.store.edit(id, (agent) => (reported = this.#merge(id, agent, report, caller)), idempotency);
    return reported ?? this.require(id);
  }

  delete(id: string, { caller, idempotency }: AgentWrite): Promise<void> {
    const remove = (agent: StoredAgent | undefined): undefined => {
      const found = this.require(id, agent);
      if (!caller.has('operator')) this.#requireOwn(found, caller);
    };
    return this.store.edit(id, remove, idempotency);
  }

  list({ labels = [], features, ...query }: QueryOf<typeof fleetRoutes.listAgents>): Page<AgentView> {
    const wanted = labels.map((entry) => {
      const [, name, value] = /^([^=]+)=(.*)$/s.exec(entry) ?? [];
      if (name === undefined) throw invalidInput('labels', `Expected name=value, not "${entry}".`);
      return { name, value };
    });
    const matching = this.store
      .all()
      .filter((agent) => wanted.every(({ name, value }) => agent.labels[name] === value));
    const page = paginate(
      matching.sort((a, b) => compareNames(a.id, b.id)),
      ({ id }) => id,
      query,
    );
    const names = features?.map((name) => this.catalog.require(name).name);
    return { ...page, items: page.items.map((agent) => this.describe(agent, names)) };
  }

  describe(agent: StoredAgent, only?: readonly string[]): AgentView {
    const { id, labels, bootId, features, ttlSeconds, stale } = agent;
    return {
      id,
      labels,
      bootId,
      features: only ? reportsOn(agent, only) : features,
      ttlSeconds,
      stale,
      lastSeenAt: formatInstant(this.presence.lastSeenMs(agent)),
    };
  }

  #merge(id: string, agent: StoredAgent | undefined, report: AgentReport, caller: Caller): StoredAgent {
    if (agent) this.#requireOwn(agent, caller);
    // A feature that is not listed here is kept too: an agent's build may be ahead of this server's, or behind.
    const reported = Object.entries(report.features ?? {}).map(
      ([name, entry]) => [this.catalog.find(name)?.name ?? name, entry] as const,
    );
    const merged = {
      id,
      owner: caller.id,
      labels: report.labels ?? agent?.labels ?? {},
      bootId: report.bootId ?? agent?.bootId ?? null,
      features: { ...agent?.features, ...Object.fromEntries(reported) },
      ttlSeconds: report.ttlSeconds ?? agent?.ttlSeconds ?? DEFAULT_TTL_SECONDS,
      stale: false,
      lastSeenMs: agent?.lastSeenMs ?? 0,
    };
    if (agent && isDeepStrictEqual(merged, agent)) return agent;
    const limit = this.config.limits.maxAgentBytes;
    if (Buffer.byteLength(JSON.stringify(merged)) > limit) {
      const detail = `All that ${id} has reported would be over ${limit} bytes (${flagOf('maxAgentBytes')}).`;
      throw refusal('too_large', `${detail} Delete it, and report less.`);
    }
    return { ...merged, lastSeenMs: Date.now() };
  }

  #requireOwn({ id, owner }: StoredAgent, caller: Caller): void {
    if (owner === caller.id || !this.access.isValid(owner)) return;
    throw refusal(
      'forbidden',
      `The agent id "${id}" belongs to another key. Choose another, or have an operator delete it.`,
    );
  }
}

function reportsOn(agent: StoredAgent, features: readonly string[]): AgentView['features'] {
  return Object.fromEntries(
    features.flatMap((feature) => {
      const report = reportOf(agent, feature);
      return report ? [[feature, report]] : [];
    }),
  );
}
