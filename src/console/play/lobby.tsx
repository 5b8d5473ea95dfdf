import type { ReactNode } from 'react';
import { useObstacle, useIsOffline } from '../live/session.js';
import { useLive } from '../live/use-live.js';
import { Button } from '../ui/button.js';
import { Fetched } from '../ui/fetched.js';
import { Refusal } from '../ui/refusal.js';
import { Empty, Notice } from '../ui/surfaces.js';
import { readGames } from './games.js';
import type { Seating } from './use-seat.js';

export function Lobby({ game: joining, error, join }: Seating): ReactNode {
  const games = useLive({ key: 'games', read: readGames, on: ['feature.', 'project.'] });
  const [obstacle, isOffline] = [useObstacle('server'), useIsOffline()];
  return (
    <div className="panel lobby">
      <Fetched live={games}>
        {(found) =>
          found.length === 0 ? (
            <Empty icon="play" title="This project has nothing to play yet">
              <p>
                An experience is offered here when it gives its players a <code>Scene</code> widget, and the
                feature that defines it is registered. Actors are drawn from a <code>look</code> on a
                component.
              </p>
              <p>
                <code>docs/arena.md</code> lists what this page reads. To try the sample game, start the
                server with no <code>--project</code>.
              </p>
            </Empty>
          ) : (
            <Empty icon="play" title="Join a live match">
              <p>
                You play with a player token, as a game client would. Switch a feature on in another tab, and
                the match changes around you.
              </p>
              <div className="row">
                {found.map((game) => (
                  <Button
                    key={game.name}
                    look="primary"
                    icon="play"
                    needs="server"
                    isBusy={joining !== undefined}
                    onClick={() => join(game)}
                  >
                    {joining?.name === game.name ? 'Joining…' : `Play ${game.name}`}
                  </Button>
                ))}
              </div>
              {obstacle && !isOffline && (
                <Notice tone="warn">Joining adds a player to a world. {obstacle}</Notice>
              )}
              <Refusal error={error} />
            </Empty>
          )
        }
      </Fetched>
    </div>
  );
}
