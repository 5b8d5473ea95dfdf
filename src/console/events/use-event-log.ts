import { useEffect, useState } from 'react';
import type { Client, Reply } from '../../client/index.js';
import { Refresher } from '../live/refresher.js';
import { useClient } from '../live/session.js';

export const MOST_KEPT = 1000;
const WHOLE_HISTORY = 10_000;
const REDRAW_MS = 200;
// The filter may be halfway typed.
const SETTLE_MS = 200;

export interface Entry {
  /** A stream's `seq` starts again when its world is loaded again. This does not. */
  readonly id: number;
  /** None where events were lost. */
  readonly event: Reply<'readEvents'>['events'][number] | undefined;
}

export interface EventLog {
  /** Newest first. */
  readonly entries: readonly Entry[];
  readonly error?: unknown;
}

/** The latest events of a stream, from its history and then live. `types` is a list with commas. */
export function useEventLog(stream: string, types: string): EventLog | undefined {
  const client = useClient();
  const key = `${stream} ${types}`;
  const [log, setLog] = useState<EventLog & { key: string }>();

  useEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    let [entries, nextId, error]: [Entry[], number, unknown] = [[], 0, undefined];
    const redraw = new Refresher(async () => setLog({ key, entries, error }), REDRAW_MS, signal);
    const keep = async (): Promise<void> => {
      for await (const events of follow(client, stream, typesOf(types), signal)) {
        const added = events.slice(-MOST_KEPT).map((event) => ({ id: (nextId += 1), event }));
        entries = [...added.reverse(), ...entries].slice(0, MOST_KEPT);
        redraw.request();
      }
    };
    const fail = (thrown: unknown): void => {
      error = thrown;
      redraw.request();
    };
    const timer = setTimeout(() => void keep().catch(fail), SETTLE_MS);
    return () => {
      clearTimeout(timer);
      leaving.abort();
    };
  }, [client, key, stream, types]);

  return log?.key === key ? log : undefined;
}

async function* follow(
  client: Client,
  stream: string,
  types: string[] | undefined,
  signal: AbortSignal,
): AsyncGenerator<readonly Entry['event'][]> {
  const history = await client.readEvents(
    { stream, types, limit: WHOLE_HISTORY },
    { signal, retry: { attempts: Infinity } },
  );
  yield history.events;
  for await (const update of client.subscribe({ stream, types, after: history.cursor, signal }).updates())
    yield update.type === 'events' ? update.events : [undefined];
}

/** A bare word stands for its whole family. */
function typesOf(text: string): string[] | undefined {
  const words = text.split(/[\s,]+/).filter(Boolean);
  return words.length > 0 ? words.map((word) => word.replace(/^([^.*]+)\.?$/, '$1.*')) : undefined;
}
