import { useEffect, useState, type ReactNode } from 'react';
import { createClient, isProblem } from '../../client/index.js';
import { ControlFeed } from '../live/control-feed.js';
import { RETRY, SessionContext, type Session } from '../live/session.js';
import { readStored, writeStored, type Keep } from '../ui/stored.js';
import { Loading } from '../ui/surfaces.js';
import { KeyPrompt } from './key-prompt.js';

interface Attempt {
  readonly key: string | undefined;
  /** Where to keep a key that was just typed, once the server has taken it. */
  readonly keep?: Keep;
}

function storeKey({ key, keep }: Attempt): void {
  for (const each of ['sessionStorage', 'localStorage'] as const)
    writeStored(each, 'key', each === keep ? key : undefined);
}

/** Shows its children once the server knows who is calling, and the key prompt whenever it does not. */
export function Gate({ children }: { children: ReactNode }): ReactNode {
  const [attempt, setAttempt] = useState<Attempt>(() => ({
    key: readStored('sessionStorage', 'key') ?? readStored('localStorage', 'key'),
  }));
  const [outcome, setOutcome] = useState<{ session?: Session; error?: unknown }>();

  useEffect(() => {
    const client = createClient({ url: new URL('.', location.href).href, key: attempt.key, retry: RETRY });
    const leaving = new AbortController();
    const signOut = (): void => {
      storeKey({ key: undefined });
      setOutcome(undefined);
      setAttempt({ key: undefined });
    };
    const enter = async (): Promise<void> => {
      const caller = await client.getCaller({}, { signal: leaving.signal, retry: { attempts: Infinity } });
      if (attempt.keep) storeKey(attempt);
      const control = new ControlFeed(client);
      setOutcome({ session: { client, caller, control, signOut } });
      await control.run();
    };
    enter().catch((error: unknown) => {
      if (leaving.signal.aborted) return;
      const hasNotTried = attempt.key === undefined && isProblem(error, 'unauthenticated');
      setOutcome({ error: hasNotTried ? undefined : error });
    });
    return () => {
      leaving.abort();
      client.close();
    };
  }, [attempt]);

  if (!outcome) return <Loading />;
  if (outcome.session) return <SessionContext value={outcome.session}>{children}</SessionContext>;
  return (
    <KeyPrompt
      error={outcome.error}
      onSubmit={(key, isRemembered) =>
        setAttempt({ key, keep: isRemembered ? 'localStorage' : 'sessionStorage' })
      }
    />
  );
}
