import type { ReactNode } from 'react';
import { Move } from '../targets/states.js';
import { Choice, SearchBox } from '../ui/fields.js';
import { setQuery, usePlace } from '../ui/place.js';
import { Empty, Panel } from '../ui/surfaces.js';
import { useFirst } from '../ui/use-first.js';
import { matches } from '../ui/words.js';
import { describeLabels, isStraggler, type Member } from './members.js';

const VIEWS = [
  ['', 'Stragglers'],
  ['all', 'All'],
] as const;

export function AgentTable({ members }: { members: readonly Member[] }): ReactNode {
  const { query } = usePlace();
  const [search, show] = [query.get('q') ?? '', query.get('show') ?? ''];
  const found = members.filter(
    (member) =>
      (show === 'all' || isStraggler(member)) &&
      (!search ||
        matches(
          `${member.id} ${member.mark} ${describeLabels(member)} ${member.error?.message ?? ''}`,
          search,
        )),
  );
  const [shown, more] = useFirst(found, 10);
  const tools = (
    <>
      <Choice label="Show" options={VIEWS} value={show} onChange={(value) => setQuery({ show: value })} />
      <SearchBox label="Find an agent" value={search} onChange={(q) => setQuery({ q })} />
    </>
  );
  return (
    <Panel title="Agents" tools={tools}>
      {found.length === 0 ? (
        <Empty title={search ? 'No agent matches' : 'Every agent is where it should be'} />
      ) : (
        <table className="agent-table">
          <thead>
            <tr>
              <th>Agent</th>
              <th>Standing</th>
              <th>Reported and desired</th>
            </tr>
          </thead>
          <tbody>
            {shown.map((member) => (
              <tr key={member.id}>
                <th scope="row">
                  <strong>{member.id}</strong>
                  <small className="wide-only">{describeLabels(member)}</small>
                </th>
                <td>
                  <i data-mark={member.mark} /> {member.mark}
                </td>
                <td>
                  {member.desired && <Move from={member.state ?? undefined} to={member.desired} />}
                  {member.state === null && <small>It has not reported on this feature.</small>}
                  {member.error && <p className="failure">{member.error.message}</p>}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {more}
    </Panel>
  );
}
