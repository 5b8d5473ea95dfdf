import './fleet.css';
import type { ReactNode } from 'react';
import type { Client, Item } from '../../client/index.js';
import { useLive } from '../live/use-live.js';
import { Fetched } from '../ui/fetched.js';
import { Picker } from '../ui/fields.js';
import { setQuery, usePlace } from '../ui/place.js';
import { Badge, Empty, PageHeader, Panel } from '../ui/surfaces.js';
import { count } from '../ui/words.js';
import { AgentGrid } from './agent-grid.js';
import { AgentTable } from './agent-table.js';
import { AuditTrail } from './audit-trail.js';
import { labelOf, membersOf, type Member } from './members.js';
import { Rollouts } from './rollouts.js';
import { Schedules } from './schedules.js';

const LARGEST_PAGE = 10_000;

interface Outline {
  readonly features: readonly string[];
  /** Newest first. */
  readonly rollouts: readonly Item<'listRollouts'>[];
  readonly lastChanged: string | undefined;
}

export default function FleetPage(): ReactNode {
  const features = useLive({
    key: 'names',
    read: async (client, options) => (await client.all('listFeatures', {}, options)).map(({ name }) => name),
    on: ['project.', 'bundle.'],
  });
  const latest = useLive({
    key: 'latest',
    read: async (client, options) => {
      const [rollouts, changes] = await Promise.all([
        client.all('listRollouts', {}, options),
        client.listChanges({ limit: 1 }, options),
      ]);
      return {
        rollouts: rollouts.sort((first, second) => second.startsAt.localeCompare(first.startsAt)),
        lastChanged: Object.keys(changes.items[0]?.after ?? {})[0],
      };
    },
    // What a rollout is waiting for moves with its agents, and with the clock.
    on: ['rollout.', 'change.', 'agent.', 'kill-switch.'],
    restMs: 500,
    pollMs: 2000,
  });
  return (
    <Fetched live={features}>
      {(names) => <Fetched live={latest}>{(rest) => <Fleet features={names} {...rest} />}</Fetched>}
    </Fetched>
  );
}

async function readMembers(
  client: Client,
  feature: string | undefined,
  options: { signal: AbortSignal },
): Promise<Member[]> {
  if (feature === undefined) return [];
  const [agents, landing] = await Promise.all([
    client.all('listAgents', { features: [feature], limit: LARGEST_PAGE }, options),
    client.getLanding({ name: feature, limit: LARGEST_PAGE }, options),
  ]);
  return membersOf(agents, landing, feature);
}

function Fleet({ features, rollouts, lastChanged }: Outline): ReactNode {
  const asked = usePlace().query.get('feature');
  const running = rollouts.find(({ status }) => status === 'Running')?.feature;
  const feature = [asked, running, lastChanged, features[0]]
    .map((wanted) => features.find((name) => name.toLowerCase() === wanted?.toLowerCase()))
    .find(Boolean);
  const live = useLive({
    key: `members ${feature}`,
    read: (client, options) => readMembers(client, feature, options),
    on: ['agent.', 'change.', 'feature.', 'kill-switch.', 'policy.'],
    restMs: 500,
  });
  const members = live.data ?? [];
  const simulated = members.filter((member) => labelOf(member, 'simulated') === 'true').length;
  const summary = live.data && (
    <>
      <span>{count(members.length, 'agent')}</span>
      {simulated > 0 && <Badge tone="warn">{simulated} simulated</Badge>}
    </>
  );
  return (
    <>
      <PageHeader title="Fleet" summary={summary}>
        {feature && (
          <Picker
            label="Watching"
            options={features}
            value={feature}
            onChange={(name) => setQuery({ feature: name })}
          />
        )}
      </PageHeader>
      <div className="columns fleet">
        <div className="stack">
          {feature && members.length > 0 ? (
            <>
              <AgentGrid members={members} feature={feature} />
              <AgentTable members={members} />
            </>
          ) : null}
          {(members.length === 0 || Boolean(live.error)) && (
            <Panel title="Agents">
              <Fetched live={live}>
                {({ length }) => length === 0 && <NoAgents hasFeatures={features.length > 0} />}
              </Fetched>
            </Panel>
          )}
          <AuditTrail />
        </div>
        <div className="stack">
          <Rollouts rollouts={rollouts} features={features} watched={feature} members={members} />
          <Schedules features={features} watched={feature} />
        </div>
      </div>
    </>
  );
}

function NoAgents({ hasFeatures }: { hasFeatures: boolean }): ReactNode {
  if (!hasFeatures) return <Empty icon="fleet" title="The project has no feature for agents to follow" />;
  return (
    <Empty icon="fleet" title="No agent has reported">
      <p>
        An agent is a game server that follows the targets and reports back. To see this page with simulated
        ones, run
      </p>
      <p>
        <code>npm run demo:fleet</code> or <code>gameplane demo-fleet</code>
      </p>
    </Empty>
  );
}
