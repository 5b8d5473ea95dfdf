import { memo, type ReactNode } from 'react';
import type { Feature } from '../../client/index.js';
import { StateBadge } from '../targets/states.js';
import { Choice, SearchBox } from '../ui/fields.js';
import { hrefOf, setQuery, usePlace } from '../ui/place.js';
import { Empty, Panel } from '../ui/surfaces.js';
import { useFirst } from '../ui/use-first.js';
import { matches } from '../ui/words.js';
import { needsAttention, noteOn } from './standing.js';

const VIEWS = [
  ['', 'All'],
  ['active', 'Active'],
  ['trouble', 'Trouble'],
] as const;

export function FeatureTable({
  features,
  selected,
}: {
  features: readonly Feature[];
  selected: string | undefined;
}): ReactNode {
  const { query } = usePlace();
  const [search, show] = [query.get('q') ?? '', query.get('show') ?? ''];
  const found = features.filter(
    (feature) =>
      (show !== 'active' || feature.state === 'Active') &&
      (show !== 'trouble' || needsAttention(feature)) &&
      (!search || matches(`${feature.name} ${feature.friendlyName} ${feature.state}`, search)),
  );
  const [shown, more] = useFirst(found, 50);
  const tools = (
    <>
      <Choice label="Show" options={VIEWS} value={show} onChange={(value) => setQuery({ show: value })} />
      <SearchBox label="Find a feature" value={search} onChange={(q) => setQuery({ q })} />
    </>
  );
  return (
    <Panel title="State and target" tools={tools}>
      {found.length === 0 ? (
        <Empty icon="search" title="No feature matches" />
      ) : (
        <table className="feature-table">
          <thead>
            <tr>
              <th>Feature</th>
              <th>State</th>
              <th>Target</th>
              <th className="wide-only">Note</th>
            </tr>
          </thead>
          <tbody>
            {shown.map((feature) => (
              <Row
                key={feature.name}
                name={feature.name}
                state={feature.state}
                targetState={feature.targetState}
                note={noteOn(feature)}
                isTroubled={needsAttention(feature)}
                isSelected={feature.name === selected}
                href={hrefOf(['features', feature.name], { q: search, show })}
              />
            ))}
          </tbody>
        </table>
      )}
      {more}
    </Panel>
  );
}

interface RowProps extends Pick<Feature, 'name' | 'state' | 'targetState'> {
  readonly note: string;
  readonly isTroubled: boolean;
  readonly isSelected: boolean;
  readonly href: string;
}

// Its props are plain values, so a new read of the list redraws only the rows that changed.
const Row = memo(function Row({
  name,
  state,
  targetState,
  note,
  isTroubled,
  isSelected,
  href,
}: RowProps): ReactNode {
  return (
    <tr className={isTroubled ? 'troubled' : undefined}>
      <th scope="row">
        <a href={href} aria-current={isSelected || undefined}>
          {name}
        </a>
      </th>
      <td>
        <StateBadge state={state} />
      </td>
      <td className={state === targetState ? 'muted' : undefined}>{targetState}</td>
      <td className="wide-only note">{note}</td>
    </tr>
  );
});
