import type { ReactNode } from 'react';
import type { Cluster, ClusterProcess } from '../../protocol/cluster.js';
import { Badge, Panel, type Tone } from '../ui/surfaces.js';
import { Time } from '../ui/time.js';

const STATUSES: Record<ClusterProcess['status'], { tone: Tone; note?: string }> = {
  Joining: { tone: 'info', note: 'Loading content' },
  Serving: { tone: 'good' },
  Aside: { tone: 'bad', note: 'Other content' },
  Leaving: { tone: 'warn', note: 'Handing over' },
  Lost: { tone: 'bad', note: 'Its lease is over' },
};

export function ProcessTable({ cluster }: { cluster: Cluster }): ReactNode {
  return (
    <Panel title="Processes">
      <table className="process-table">
        <thead>
          <tr>
            <th>Process</th>
            <th>Status</th>
            <th className="amount">Worlds</th>
            <th className="wide-only">Project hash</th>
            <th className="wide-only">Version</th>
            <th className="wide-only">Started</th>
          </tr>
        </thead>
        <tbody>
          {cluster.processes.map((process) => (
            <ProcessRow key={process.id} process={process} cluster={cluster} />
          ))}
        </tbody>
      </table>
    </Panel>
  );
}

function ProcessRow({ process, cluster }: { process: ClusterProcess; cluster: Cluster }): ReactNode {
  const { id, url, status, worlds, projectHash, version, startedAt } = process;
  const { tone, note } = STATUSES[status];
  return (
    <tr>
      <th scope="row">
        <strong>{url}</strong> {id === cluster.leader && <Badge tone="info">Leader</Badge>}
        <small>{id}</small>
      </th>
      <td>
        <span className={`dotted ${tone}`}>{status}</span>
        <small>{note}</small>
      </td>
      <td className="amount">{worlds.toLocaleString('en')}</td>
      <td className="wide-only">
        <code>{projectHash}</code> {projectHash !== cluster.projectHash && <Badge tone="bad">Differs</Badge>}
      </td>
      <td className="wide-only">{version}</td>
      <td className="wide-only">
        <Time at={startedAt} />
      </td>
    </tr>
  );
}
