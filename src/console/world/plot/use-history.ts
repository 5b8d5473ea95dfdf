import { useEffect, useRef, useState } from 'react';
import { ConnectionError, isProblem, type Mirror, type WorldEvent } from '../../../client/index.js';
import { Refresher } from '../../live/refresher.js';
import { useClient } from '../../live/session.js';
import { useMirrorChange } from '../use-mirror.js';
import type { Change } from './history.js';

const MOST_CHANGES = 2000;
const PAGE = 10_000;
const REST_MS = 250;

export interface History {
  /** Oldest first. */
  readonly changes: readonly Change[];
  /** The world time before which nothing is known. */
  readonly since: number;
  readonly error?: unknown;
}

/** The latest changes to a system's attributes. It starts with those that the server still has. */
export function useHistory(mirror: Mirror, owner: string): History {
  const client = useClient();
  const [history, setHistory] = useState<History>({ changes: [], since: mirror.time });
  const refresher = useRef<Refresher>(undefined);

  useEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    const filter = {
      stream: `worlds/${mirror.id}`,
      types: ['attribute.changed'],
      actors: [owner],
      limit: PAGE,
    };
    let [changes, since]: [Change[], number] = [[], mirror.time];
    // Those that the mirror brings while the server's history is being read wait here.
    let [arrivals, lastSeq, isBehind]: [WorldEvent[], number, boolean] = [[], -1, true];

    const keep = (events: readonly WorldEvent[]): void => {
      for (const { type, seq, time, data } of events) {
        if (type !== 'attribute.changed' || seq <= lastSeq) continue;
        lastSeq = seq;
        changes.push({ time, attribute: data.attribute, previous: data.previous, current: data.current });
      }
      const isFull = changes.length > MOST_CHANGES;
      changes = changes.slice(-MOST_CHANGES);
      since = Math.min(isFull ? Infinity : since, changes[0]?.time ?? since);
    };
    const readBack = async (after?: string): Promise<void> => {
      const { events, cursor } = await client.readEvents({ ...filter, after }, { signal });
      keep(events as WorldEvent[]);
      if (events.length === PAGE) await readBack(cursor);
    };
    const update = async (): Promise<void> => {
      let error: unknown;
      if (isBehind) {
        [changes, since, lastSeq, isBehind] = [[], mirror.time, -1, false];
        try {
          await readBack();
        } catch (thrown) {
          isBehind ||= thrown instanceof ConnectionError || isProblem(thrown, 'not_ready');
          error = isBehind ? undefined : thrown;
        }
      }
      keep(arrivals.splice(0));
      if (!signal.aborted) setHistory({ changes: [...changes], since, error });
    };
    const own = (refresher.current = new Refresher(update, REST_MS, signal));
    const stops = [
      mirror.on('event', (event) => isChangeOf(owner, event) && arrivals.push(event)),
      // Events were lost, and the world may have gone back to what it had stored.
      mirror.on('snapshot', () => ([arrivals, isBehind] = [[], true])),
    ];
    own.request();
    return () => {
      leaving.abort();
      stops.forEach((stop) => stop());
    };
  }, [client, mirror, owner]);
  useMirrorChange(mirror, { matters: (event) => isChangeOf(owner, event) }, () =>
    refresher.current?.request(),
  );

  return history;
}

function isChangeOf(owner: string, { type, data }: WorldEvent): boolean {
  return type === 'attribute.changed' && data.actor === owner;
}
