import { useState, type ReactNode } from 'react';
import type { Mirror, Reply } from '../../client/index.js';
import { usePlace } from '../ui/place.js';
import { Refusal } from '../ui/refusal.js';
import { Empty, Loading, Panel } from '../ui/surfaces.js';
import { ActorList } from './actor-list.js';
import { Inspector } from './inspector/inspector.js';
import type { Search } from './map/search-painter.js';
import { WorldMap } from './map/world-map.js';
import { AttributePlot, NoPlot } from './plot/attribute-plot.js';
import { useMirror, useMirrorRedraw } from './use-mirror.js';

export function RunningWorld({ world, onEnd }: { world: Reply<'getWorld'>; onEnd: () => void }): ReactNode {
  const { mirror, error } = useMirror(world.id, onEnd);
  if (mirror) return <Workbench mirror={mirror} experience={world.experience} />;
  return error ? <Refusal error={error} /> : <Loading />;
}

function Workbench({
  mirror,
  experience,
}: {
  mirror: Mirror;
  experience: Reply<'getWorld'>['experience'];
}): ReactNode {
  const selected = usePlace().query.get('actor') ?? undefined;
  const [search, setSearch] = useState<Search>();
  const isPresent = selected !== undefined && mirror.actors.has(selected);
  const owner = mirror.systemOf(selected)?.owner;
  useMirrorRedraw(mirror, {
    matters: () =>
      isPresent !== mirror.actors.has(selected ?? '') || owner !== mirror.systemOf(selected)?.owner,
  });

  return (
    <div className="workbench">
      <WorldMap mirror={mirror} selected={selected} search={search} experience={experience} />
      <ActorList mirror={mirror} selected={selected} />
      {isPresent ? (
        <Inspector key={`actor ${selected}`} mirror={mirror} id={selected} onSearch={setSearch} />
      ) : (
        <Panel title="Inspector" className="inspector">
          {selected === undefined ? (
            <Empty icon="search" title="No actor is selected">
              Pick one on the map or in the list, to see who added its components, what it is waiting for, and
              why its attributes and abilities are as they are.
            </Empty>
          ) : (
            <Empty icon="search" title={`There is no actor "${selected}"`}>
              It may have been destroyed.
            </Empty>
          )}
        </Panel>
      )}
      {owner === undefined ? (
        <NoPlot />
      ) : (
        <AttributePlot key={`plot ${owner}`} mirror={mirror} owner={owner} />
      )}
    </div>
  );
}
