import './no-eval.js';
import './play.css';
import { useSyncExternalStore, type ReactNode } from 'react';
import type { Mirror } from '../../client/index.js';
import { Button } from '../ui/button.js';
import { Icon } from '../ui/icon.js';
import { hrefOf } from '../ui/place.js';
import { PageHeader } from '../ui/surfaces.js';
import { Lobby } from './lobby.js';
import { Match } from './match.js';
import { useSeat } from './use-seat.js';

export default function PlayPage(): ReactNode {
  const seating = useSeat();
  const { seat } = seating;
  return (
    <>
      <PageHeader title="Play" summary={seat && <Summary mirror={seat.player.mirror} />}>
        {seat && (
          <>
            {/* With its opener, the new tab starts with this one's key. */}
            <a className="button wide-only" href={hrefOf(['features'])} target="_blank" rel="opener">
              <Icon name="features" />
              Switch features in a new tab
            </a>
            <Button icon="leave" onClick={seating.leave}>
              Leave
            </Button>
          </>
        )}
      </PageHeader>
      {seat ? <Match seat={seat} /> : <Lobby {...seating} />}
    </>
  );
}

function Summary({ mirror }: { mirror: Mirror }): ReactNode {
  const features = useSyncExternalStore(mirror.listen, () => mirror.world.activeFeatures.join(', '));
  return (
    <>
      <span>
        <code>{mirror.player?.id}</code>
        <span className="wide-only">
          {' '}
          in <code>{mirror.id}</code>
        </span>
      </span>
      {features && <span className="dotted good wide-only">{features}</span>}
    </>
  );
}
