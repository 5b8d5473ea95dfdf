import { useEffect, useState } from 'react';
import { useClient } from '../live/session.js';
import type { Game } from './games.js';
import { Seat } from './seat.js';

export interface Seating {
  /** What is played, or being joined. */
  readonly game: Game | undefined;
  /** While the server is away, the one that it last had. */
  readonly seat: Seat | undefined;
  /** Why joining failed, or why the match ended. */
  readonly error: unknown;
  readonly join: (game: Game) => void;
  readonly leave: () => void;
}

interface State {
  /** Each new one takes a new seat. */
  readonly wish?: { readonly game: Game } | undefined;
  readonly seat?: Seat | undefined;
  readonly error?: unknown;
}

/** Keeps a seat from `join` until `leave`, or until the page goes. One that a break cost is taken again. */
export function useSeat(): Seating {
  const host = useClient();
  const [{ wish, seat, error }, setState] = useState<State>({});

  useEffect(() => {
    if (!wish) return undefined;
    const leaving = new AbortController();
    const { signal } = leaving;
    const isConnected = (): boolean => host.connection.state !== 'reconnecting';
    let held: Seat | undefined;
    let hasBroken = !isConnected();
    const again = (): void => setState((last) => ({ ...last, wish: { ...wish } }));
    // A match that ended with no break was ended on purpose, and must not be made again.
    const lose = (reason: unknown): void => {
      if (signal.aborted || !isConnected()) return;
      if (hasBroken) again();
      else setState({ error: reason });
    };

    const onConnection = async (): Promise<void> => {
      hasBroken ||= !isConnected();
      if (!isConnected() || !hasBroken) return;
      if (held && !held.player.mirror.isClosed && (await held.renew())) hasBroken = false;
      else lose(undefined);
    };
    const stop = host.connection.listen(() => void onConnection());
    Seat.take(host, wish.game).then((taken) => {
      if (signal.aborted) return taken.leave();
      held = taken;
      taken.player.mirror.on('end', () => lose(new Error(ENDED)));
      return setState({ wish, seat: taken });
    }, lose);

    const quit = (): void => {
      leaving.abort();
      stop();
      held?.leave();
      held = undefined;
    };
    const onHide = (): void => {
      quit();
      setState({});
    };
    addEventListener('pagehide', onHide, { signal });
    return quit;
  }, [host, wish]);

  return {
    game: wish?.game,
    seat,
    error,
    join: (game) => setState({ wish: { game } }),
    leave: () => setState({}),
  };
}

const ENDED = 'The match is over: its world, or your player, was removed.';
