import './world.css';
import { useState, type ReactNode } from 'react';
import type { Item } from '../../client/index.js';
import { useClient } from '../live/session.js';
import { useLive } from '../live/use-live.js';
import { Button } from '../ui/button.js';
import { Confirmation } from '../ui/confirmation.js';
import { Fetched } from '../ui/fetched.js';
import { Picker } from '../ui/fields.js';
import { hrefOf, usePlace } from '../ui/place.js';
import { Badge, Empty, PageHeader } from '../ui/surfaces.js';
import { count } from '../ui/words.js';
import { IdleWorld } from './idle-world.js';
import { RunningWorld } from './running-world.js';
import { selectWorld } from './selection.js';
import { WorldDialog } from './world-dialog.js';

type World = Item<'listWorlds'>;

export default function WorldPage(): ReactNode {
  const client = useClient();
  const asked = usePlace().query.get('id');
  const [isCreating, setCreating] = useState(false);
  const [doomed, setDoomed] = useState<string>();
  // A list from before a world was made or deleted here is dropped, so that it cannot be shown for a moment.
  const [edition, setEdition] = useState(0);
  const live = useLive({
    key: `worlds ${edition}`,
    read: (api, options) => api.all('listWorlds', {}, options),
    // Worlds come and go with no event on the control stream.
    pollMs: 2000,
  });
  const worlds = live.data ?? [];
  const world = asked === null ? worlds[0] : worlds.find(({ id }) => id === asked);

  function turnTo(id: string | undefined): void {
    setEdition(edition + 1);
    selectWorld(id);
  }

  const create = (look: 'plain' | 'primary'): ReactNode => (
    <Button look={look} icon="plus" needs="server" onClick={() => setCreating(true)}>
      New world
    </Button>
  );
  const ids = worlds.map(({ id }) => id);
  return (
    <>
      <PageHeader title="World" summary={world && <Summary world={world} />}>
        {worlds.length > 0 && (
          <Picker
            label="Showing"
            options={world ? ids : ['', ...ids]}
            value={world?.id ?? ''}
            onChange={selectWorld}
          />
        )}
        {live.data?.length !== 0 && create('plain')}
        {world && (
          <Button look="danger" needs="server" onClick={() => setDoomed(world.id)}>
            Delete
          </Button>
        )}
      </PageHeader>
      <Fetched live={live}>
        {() => {
          if (world?.status === 'Running')
            return <RunningWorld key={world.id} world={world} onEnd={live.refresh} />;
          if (world) return <IdleWorld key={world.id} world={world} onReloaded={live.refresh} />;
          return <NoWorld asked={asked}>{worlds.length === 0 && create('primary')}</NoWorld>;
        }}
      </Fetched>
      {isCreating && <WorldDialog onCreated={turnTo} onClose={() => setCreating(false)} />}
      {doomed !== undefined && (
        <Confirmation
          title={`Delete the world ${doomed}`}
          verb="Delete it"
          look="danger"
          needs="server"
          perform={() => client.deleteWorld({ world: doomed }).then(() => turnTo(undefined))}
          onClose={() => setDoomed(undefined)}
        >
          <p>It ends for everyone in it, and its records are deleted.</p>
        </Confirmation>
      )}
    </>
  );
}

function Summary({ world }: { world: World }): ReactNode {
  if (world.status !== 'Running')
    return <Badge tone={world.status === 'Stopped' ? 'bad' : 'info'}>{world.status}</Badge>;
  const { experience, clock, activeFeatures, durable } = world;
  return (
    <>
      <span className={`dotted ${clock === 'Realtime' ? 'good' : 'info'}`}>{clock} clock</span>
      <span>{experience?.name ?? 'No experience'}</span>
      <span title={activeFeatures.join(', ')}>
        {activeFeatures.length > 0 && activeFeatures.length <= 4
          ? `With ${activeFeatures.join(', ')}`
          : count(activeFeatures.length, 'feature')}
      </span>
      {!durable && <span>Not stored</span>}
    </>
  );
}

function NoWorld({ asked, children }: { asked: string | null; children: ReactNode }): ReactNode {
  return (
    <Empty icon="world" title={asked === null ? 'There is no world yet' : `There is no world "${asked}"`}>
      {asked === null ? (
        <p>
          A world is one running game, such as a match. Make one here to spawn actors and look inside them, or
          start a match on the <a href={hrefOf(['play'])}>Play page</a> and watch it from here.
        </p>
      ) : (
        <p>It may have been deleted. A world that is not stored also ends when the server stops.</p>
      )}
      <div className="row world-start">{children}</div>
    </Empty>
  );
}
