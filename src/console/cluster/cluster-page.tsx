import type { ReactNode } from 'react';
import type { Cluster } from '../../protocol/cluster.js';
import { useLive } from '../live/use-live.js';
import { Fetched } from '../ui/fetched.js';
import { Empty, Notice, PageHeader } from '../ui/surfaces.js';
import { count, duration } from '../ui/words.js';
import { ProcessTable } from './process-table.js';
import './cluster.css';

/** The cluster sends no events about itself. */
const POLL_MS = 1000;

export default function ClusterPage(): ReactNode {
  const live = useLive({
    key: 'cluster',
    // The next poll is the retry. Until it succeeds, the page must not pass an old list off as live.
    read: (client, options) => client.getCluster({}, { ...options, retry: { attempts: 1 } }),
    pollMs: POLL_MS,
  });
  return (
    <>
      <PageHeader title="Cluster" summary={live.data && <Summary cluster={live.data} />} />
      <Fetched live={live}>
        {(cluster) => (
          <>
            <Troubles cluster={cluster} />
            <ProcessTable cluster={cluster} />
            {cluster.database === 'sqlite' && (
              <Empty icon="cluster" title="One process has this SQLite file to itself">
                <p>
                  To share the worlds between several, and outlive any one, start each with{' '}
                  <code>--db postgres://…</code>. The manual has the steps in <code>docs/cluster.md</code>.
                </p>
              </Empty>
            )}
          </>
        )}
      </Fetched>
    </>
  );
}

function Summary({ cluster }: { cluster: Cluster }): ReactNode {
  const { database, processes, term, leaseSeconds } = cluster;
  const serving = processes.filter(({ status }) => status === 'Serving');
  const owners = processes.filter(({ status }) => status !== 'Lost' && status !== 'Aside');
  const worlds = owners.reduce((sum, owner) => sum + owner.worlds, cluster.worldsWithoutOwner);
  return (
    <>
      <span>{database === 'postgres' ? 'PostgreSQL' : 'SQLite'}</span>
      <span>
        {serving.length} of {processes.length} serving
      </span>
      <span>{count(worlds, 'world')}</span>
      {leaseSeconds !== null && (
        <>
          <span>Term {term}</span>
          <span>Lease {duration(leaseSeconds)}</span>
        </>
      )}
    </>
  );
}

function Troubles({ cluster }: { cluster: Cluster }): ReactNode {
  const { leader, worldsWithoutOwner, processes, projectHash } = cluster;
  const aside = processes.filter(({ status }) => status === 'Aside');
  return (
    <>
      {leader === null && (
        <Notice tone="warn">No process leads. Features, schedules and rollouts wait until one does.</Notice>
      )}
      {worldsWithoutOwner > 0 && (
        <Notice tone="warn">
          {count(worldsWithoutOwner, 'world')} without an owner. Their requests get 503 until a process takes
          them.
        </Notice>
      )}
      {aside.map((process) => (
        <Notice key={process.id} tone="bad">
          <p>
            {process.url} stands aside: its project has the hash <code>{process.projectHash}</code>, and the
            cluster's is <code>{projectHash}</code>. It takes neither the lead nor worlds. Give it the same
            files and restart it.
          </p>
        </Notice>
      ))}
    </>
  );
}
