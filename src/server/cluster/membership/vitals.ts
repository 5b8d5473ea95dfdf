const BEATS_IN_A_LEASE = 10;
const LONGEST_BEAT_MS = 500;
/** Long enough for a process whose connection broke to make another. */
const BEATS_TO_RECONNECT = 3;

export type Verdict = 'alive' | 'doubtful' | 'dead';

/** One lease, by the database's clock. */
export interface Vitals {
  readonly process: string;
  readonly leaseMs: number;
  /** Since it was last renewed. */
  readonly silentMs: number;
  /** Whether the connection that renews it is open. */
  readonly isConnected: boolean;
  /** Of the database. */
  readonly uptimeMs: number;
}

export function beatMsOf(leaseMs: number): number {
  return Math.min(LONGEST_BEAT_MS, leaseMs / BEATS_IN_A_LEASE);
}

/** `reconnectedMs` is how long ago the judge itself got the database back, if it ever lost it. */
export function judge({ leaseMs, silentMs, isConnected, uptimeMs }: Vitals, reconnectedMs: number): Verdict {
  const beatMs = beatMsOf(leaseMs);
  if (isConnected && silentMs < leaseMs) return silentMs < leaseMs / 2 ? 'alive' : 'doubtful';
  // Nobody can renew during an outage, so everyone has a whole lease to come back in after it.
  const sinceOutageMs = Math.min(uptimeMs, reconnectedMs);
  if (silentMs > sinceOutageMs) return sinceOutageMs < leaseMs ? 'doubtful' : 'dead';
  return !isConnected && silentMs < beatMs * BEATS_TO_RECONNECT ? 'doubtful' : 'dead';
}
