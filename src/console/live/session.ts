import { createContext, use, useSyncExternalStore } from 'react';
import type { Client, Reply } from '../../client/index.js';
import type { Role } from '../../protocol/route.js';
import type { ControlFeed } from './control-feed.js';

// Someone is watching, so a request gives up within seconds, and a lost socket is tried often.
export const RETRY = { attempts: 5, longestDelayMs: 1500 };

/** What every page shares, from signing in to signing out. */
export interface Session {
  readonly client: Client;
  readonly caller: Reply<'getCaller'>;
  readonly control: ControlFeed;
  readonly signOut: () => void;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error('There is no session outside the gate');
  return session;
}

export function useClient(): Client {
  return useSession().client;
}

export function useIsOffline(): boolean {
  const { connection } = useClient();
  return useSyncExternalStore(connection.listen, () => connection.state === 'reconnecting');
}

const RANKS: Readonly<Record<Role, number>> = { viewer: 0, server: 1, operator: 2, admin: 3 };

/** Why a control that needs this role cannot be used now, if it cannot. The server checks for itself. */
export function useObstacle(role: Role | undefined): string | undefined {
  const { caller } = useSession();
  const isOffline = useIsOffline();
  if (role === undefined) return undefined;
  if (RANKS[caller.role] < RANKS[role])
    return `This needs the role ${role}. Your key "${caller.name}" has the role ${caller.role}.`;
  return isOffline ? 'This needs the server, and the connection is lost.' : undefined;
}
