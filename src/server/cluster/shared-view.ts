import { Injectable } from '@nestjs/common';
import { compareText } from '../../engine/kernel/names.js';
import type { Cluster } from '../../protocol/cluster.js';
import { Config } from '../platform/config.js';
import { Leadership } from '../platform/leadership.js';
import { Metrics } from '../platform/operations/metrics.js';
import type { ClusterView } from './cluster-view.js';
import { Facts } from './membership/facts.js';
import { Lease } from './membership/lease.js';
import { Roster } from './membership/roster.js';
import { Placements } from './worlds/placements.js';

@Injectable()
export class SharedView implements ClusterView {
  constructor(
    private readonly config: Config,
    private readonly lease: Lease,
    private readonly facts: Facts,
    private readonly roster: Roster,
    private readonly placements: Placements,
    leadership: Leadership,
    metrics: Metrics,
  ) {
    metrics.gauge('cluster_leader', 'Whether this process leads.', [], (gauge) =>
      gauge.set(Number(leadership.isLeading)),
    );
    metrics.gauge('cluster_processes', 'Processes with each status.', ['status'], (gauge) => {
      for (const { status } of this.describe().processes) gauge.inc({ status });
    });
  }

  describe(): Cluster {
    const processes = this.roster
      .all()
      .map((member) => ({
        ...member,
        status: this.lease.verdictOn(member.id) === 'dead' ? ('Lost' as const) : member.status,
        worlds: this.placements.countOf(member.id),
      }))
      .sort((a, b) => compareText(a.startedAt, b.startedAt));
    const active = processes.filter(({ status }) => status !== 'Lost' && status !== 'Aside');
    const { process, term = 0 } = this.facts.get('leader') ?? {};
    return {
      database: 'postgres',
      self: this.lease.id,
      leader: active.find(({ id }) => id === process)?.id ?? null,
      term,
      leaseSeconds: this.config.leaseSeconds,
      projectHash: this.facts.get('project')?.hash ?? '',
      worldsWithoutOwner: active.reduce((left, { worlds }) => left - worlds, this.placements.size),
      processes,
    };
  }
}
