import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { mirrorWorld, type Mirror, type WorldEvent } from '../../client/index.js';
import { Refresher } from '../live/refresher.js';
import { useClient } from '../live/session.js';

const RETRY_MS = 1000;
const REDRAW_MS = 250;

/** A mirror of a world. If that ends, as when the world stops, it calls `onEnd` and keeps trying for another. */
export function useMirror(world: string, onEnd: () => void): { mirror?: Mirror; error?: unknown } {
  const client = useClient();
  const [state, setState] = useState<{ mirror?: Mirror; error?: unknown }>({});
  const ended = useEffectEvent(onEnd);

  useEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    const fail = (error: unknown): void => {
      if (signal.aborted) return;
      setState({ error });
      ended();
      opener.request();
    };
    const open = async (): Promise<void> => {
      const mirror = await mirrorWorld(client, world, { signal });
      mirror.on('end', fail);
      if (mirror.isClosed) fail(mirror.error);
      else setState({ mirror });
    };
    const opener = new Refresher(() => open().catch(fail), RETRY_MS, signal);
    opener.request();
    return () => leaving.abort();
  }, [client, world]);

  return state;
}

export interface Concern {
  readonly matters: (event: WorldEvent) => boolean;
  /** Whether a step of a manual world matters too, though it may have no event. */
  readonly followsTime?: boolean;
}

/** Calls back after each snapshot, and after each batch of events in which one matters. */
export function useMirrorChange(
  mirror: Mirror,
  { matters, followsTime }: Concern,
  onChange: () => void,
): void {
  const isWanted = useEffectEvent(matters);
  const tell = useEffectEvent(onChange);
  useEffect(() => {
    let [isDue, time] = [false, mirror.time];
    const stops = [
      mirror.on('event', (event) => (isDue ||= isWanted(event))),
      mirror.on('snapshot', () => (isDue = true)),
      mirror.on('change', () => {
        const hasStepped = followsTime && mirror.world.clock === 'Manual' && mirror.time !== time;
        if ((isDue || hasStepped) && !mirror.isClosed) tell();
        [isDue, time] = [false, mirror.time];
      }),
    ];
    return () => stops.forEach((stop) => stop());
  }, [mirror, followsTime]);
}

/**
 * Renders again for what matters, a few times a second at most, and that often if it follows a running clock.
 * It gives a new object each time, for a memo to depend on.
 */
export function useMirrorRedraw(mirror: Mirror, concern: Concern): { readonly time: number } {
  const [moment, setMoment] = useState({ time: mirror.time });
  const refresher = useRef<Refresher>(undefined);
  const isTicking = concern.followsTime && mirror.world.clock === 'Realtime';
  useEffect(() => {
    const leaving = new AbortController();
    const redraw = (): void => setMoment({ time: mirror.time });
    const own = (refresher.current = new Refresher(async () => redraw(), REDRAW_MS, leaving.signal));
    const ticks = isTicking ? setInterval(() => document.hidden || own.request(), REDRAW_MS) : undefined;
    // Events may have come between the render and this.
    redraw();
    return () => {
      leaving.abort();
      clearInterval(ticks);
    };
  }, [mirror, isTicking]);
  useMirrorChange(mirror, concern, () => refresher.current?.request());
  return moment;
}

export function isArrivalOrDeparture({ type }: WorldEvent): boolean {
  return type === 'actor.spawned' || type === 'actor.destroyed';
}
