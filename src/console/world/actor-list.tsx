import { memo, useId, type ReactNode } from 'react';
import type { Mirror } from '../../client/index.js';
import { SearchBox } from '../ui/fields.js';
import { setQuery, usePlace } from '../ui/place.js';
import { Empty, Panel } from '../ui/surfaces.js';
import { useFirst } from '../ui/use-first.js';
import { count, matches } from '../ui/words.js';
import { seriesOf } from './map/palette.js';
import { selectActor } from './selection.js';
import { isArrivalOrDeparture, useMirrorRedraw } from './use-mirror.js';

/** The map in words. Its rows are radio buttons, so it is one tab stop and the arrow keys walk it. */
export function ActorList({ mirror, selected }: { mirror: Mirror; selected: string | undefined }): ReactNode {
  const group = useId();
  const search = usePlace().query.get('q') ?? '';
  useMirrorRedraw(mirror, {
    matters: (event) =>
      isArrivalOrDeparture(event) || (event.type === 'actor.updated' && 'team' in event.data),
  });
  const actors = [...mirror.actors.values()];
  const found = search ? actors.filter((actor) => matches(`${actor.id} ${actor.class}`, search)) : actors;
  const [shown, more] = useFirst(found, 50);
  return (
    <Panel title="Actors" className="actor-list" tools={<small>{count(actors.length, 'actor')}</small>}>
      <SearchBox label="Find an actor" value={search} onChange={(q) => setQuery({ q })} />
      <div className="scrolls">
        {found.length === 0 ? (
          <Empty title={search ? 'No actor matches' : 'Nobody is here'}>
            {!search && 'Spawn one on the map.'}
          </Empty>
        ) : (
          <div role="radiogroup" aria-label="Selected actor">
            {shown.map(({ id, class: kind, team }) => (
              <Row key={id} {...{ id, kind, team, group }} world={mirror.id} isSelected={id === selected} />
            ))}
          </div>
        )}
        {more}
      </div>
    </Panel>
  );
}

interface RowProps extends Readonly<Record<'id' | 'kind' | 'group' | 'world', string>> {
  readonly team: number | null;
  readonly isSelected: boolean;
}

const Row = memo(function Row({ id, kind, team, group, world, isSelected }: RowProps): ReactNode {
  return (
    <label
      ref={isSelected ? reveal : undefined}
      title={`${id}: ${kind}${team === null ? '' : `, team ${team}`}`}
    >
      <input type="radio" name={group} checked={isSelected} onChange={() => selectActor(world, id)} />
      <i data-series={team === null ? undefined : seriesOf(team)} />
      <strong>{id}</strong> <small>{kind}</small>
    </label>
  );
});

/** Scrolls the list alone. `scrollIntoView` would also take a narrow page away from the map. */
function reveal(row: HTMLElement | null): void {
  const list = row?.offsetParent;
  if (!row || !list) return;
  const lowest = row.offsetTop + row.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(row.offsetTop, Math.max(lowest, list.scrollTop));
}
