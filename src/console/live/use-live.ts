import { startTransition, useCallback, useEffect, useEffectEvent, useRef, useState } from 'react';
import { ConnectionError, type Client } from '../../client/index.js';
import { Refresher } from './refresher.js';
import { useSession } from './session.js';

export interface LiveQuery<Data> {
  /** Names what is read. When it changes, the old answer is dropped. */
  readonly key: string;
  readonly read: (client: Client, options: { signal: AbortSignal }) => Promise<Data>;
  /** The starts of the types of the control events that outdate the answer, such as `rollout.`. */
  readonly on?: readonly string[];
  /** The least pause between reads; 250 by default. */
  readonly restMs?: number;
  /** Also read this often, for what changes with no event. */
  readonly pollMs?: number | undefined;
}

export interface Live<Data> {
  /** The last good answer, which stays through a failure. */
  readonly data: Data | undefined;
  readonly error: unknown;
  readonly refresh: () => void;
}

/** Reads from the server, and again after the named events and after any break, at a bounded rate. */
export function useLive<Data>(query: LiveQuery<Data>): Live<Data> {
  const { key, restMs = 250, pollMs } = query;
  const { client, control } = useSession();
  const [answer, setAnswer] = useState<{ key: string; data?: Data | undefined; error?: unknown }>();
  const refresher = useRef<Refresher>(undefined);
  const read = useEffectEvent((signal: AbortSignal) => query.read(client, { signal }));
  const isOutdatedBy = useEffectEvent((type: string) => query.on?.some((start) => type.startsWith(start)));

  useEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    const load = async (): Promise<void> => {
      try {
        const data = await read(signal);
        if (!signal.aborted) startTransition(() => setAnswer({ key, data }));
      } catch (error) {
        // The shell already says that the connection is lost, and its return brings another read.
        const isOffline = error instanceof ConnectionError && client.connection.state === 'reconnecting';
        if (signal.aborted || isOffline) return;
        setAnswer((last) => ({ key, data: last?.key === key ? last.data : undefined, error }));
      }
    };
    const own = (refresher.current = new Refresher(load, restMs, signal));
    const stop = control.listen({
      onEvents: (events) => events.some(({ type }) => isOutdatedBy(type)) && own.request(),
      onRestart: () => own.request(),
    });
    const poll = pollMs && setInterval(() => document.hidden || own.request(), pollMs);
    own.request();
    return () => {
      leaving.abort();
      stop();
      clearInterval(poll);
    };
  }, [client, control, key, restMs, pollMs]);

  const refresh = useCallback(() => refresher.current?.request(), []);
  const current = answer?.key === key ? answer : undefined;
  return { data: current?.data, error: current?.error, refresh };
}
