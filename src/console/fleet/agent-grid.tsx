import { memo, type MouseEvent, type ReactNode } from 'react';
import { Picker } from '../ui/fields.js';
import { setQuery, usePlace } from '../ui/place.js';
import { Panel } from '../ui/surfaces.js';
import { useFirst } from '../ui/use-first.js';
import { describeTally, LandingBar } from './landing-bar.js';
import { labelOf, tally, type Member } from './members.js';

const MOST_CELLS = 1500;
const DENSE_FROM = 300;

const byName = new Intl.Collator('en', { numeric: true });

function groupBy(members: readonly Member[], label: string | undefined): [name: string, members: Member[]][] {
  const groups = new Map<string, Member[]>();
  // By id, so that each agent keeps its square as its standing changes.
  for (const member of members.toSorted((first, second) => (first.id < second.id ? -1 : 1))) {
    const name = label === undefined ? 'all' : (labelOf(member, label) ?? `no ${label}`);
    const group = groups.get(name) ?? [];
    groups.set(name, group);
    group.push(member);
  }
  return [...groups].sort(([first], [second]) => byName.compare(first, second));
}

/** A square for each agent, grouped by one label. The table below says the same in words. */
export const AgentGrid = memo(function AgentGrid({
  members,
  feature,
}: {
  members: readonly Member[];
  feature: string;
}): ReactNode {
  const asked = usePlace().query.get('by');
  const labels = [...new Set(members.flatMap((member) => Object.keys(member.labels)))].sort(byName.compare);
  const label =
    labels.find((name) => name === asked) ?? labels.find((name) => name === 'region') ?? labels[0];
  const [groups, more] = useFirst(groupBy(members, label), 12);

  function find({ target }: MouseEvent): void {
    const id = (target as HTMLElement).dataset.id;
    if (id) setQuery({ show: 'all', q: id });
  }

  return (
    <Panel
      title={`${feature} on the fleet`}
      tools={
        label !== undefined && (
          <Picker label="Group by" options={labels} value={label} onChange={(by) => setQuery({ by })} />
        )
      }
    >
      <div className="stack padded">
        <ul className="tally">
          {tally(members).map(([mark, amount]) => (
            <li key={mark}>
              <i data-mark={mark} />
              <strong className="number">{amount}</strong> {mark}
            </li>
          ))}
        </ul>
        <LandingBar members={members} />
        <dl className={`agent-groups ${members.length >= DENSE_FROM ? 'dense' : ''}`}>
          {groups.map(([name, group]) => (
            <div key={name}>
              <dt>
                <strong>{name}</strong>
                <small className="number">
                  {group.filter(({ mark }) => mark === 'active').length} of {group.length} active
                </small>
              </dt>
              <dd>
                {members.length > MOST_CELLS ? (
                  <LandingBar members={group} />
                ) : (
                  <div className="cells" role="img" aria-label={describeTally(group)} onClick={find}>
                    {group.map(({ id, mark, state }) => (
                      <Cell key={id} id={id} mark={mark} state={state} />
                    ))}
                  </div>
                )}
              </dd>
            </div>
          ))}
        </dl>
      </div>
      {more}
    </Panel>
  );
});

// There may be a thousand, of which a report changes a few.
const Cell = memo(function Cell({ id, mark, state }: Pick<Member, 'id' | 'mark' | 'state'>): ReactNode {
  return <i data-id={id} data-mark={mark} title={`${id}: ${mark}, ${state ?? 'no report'}`} />;
});
