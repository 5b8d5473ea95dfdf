import { createHash } from 'node:crypto';
import type { Allowance } from '../platform/auth/allowance.js';
import { Caller, type Player } from '../platform/auth/caller.js';
import { refusal, RefusalError } from '../platform/errors.js';
import type { Claims } from './player-token.js';

const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** How a world refuses when the actor has gone, and how the server does when the world has. */
const GONE = ['unauthenticated', 'not_found'];

export function refuseToken(): RefusalError {
  return refusal(
    'unauthenticated',
    'The player token has expired, or its actor or world is gone. Ask your game server for another.',
  );
}

/** One actor whose tokens are in use, and a caller for each of them until it expires. */
export class Seat implements Player {
  readonly world: string;
  readonly actor: string;
  readonly serial: number;
  readonly #holders = new Map<string, { readonly caller: Caller; expiry?: NodeJS.Timeout }>();
  #presence: Promise<void> | undefined;
  #isVacant = false;

  /** `usableFeatures` asks the world as this player. */
  constructor(
    { world, actor, serial }: Claims,
    readonly allowance: Allowance,
    readonly usableFeatures: () => Promise<readonly string[]>,
    private readonly onUnused: () => void,
  ) {
    [this.world, this.actor, this.serial] = [world, actor, serial];
  }

  /** The world is asked once. From then on, its events say when the actor goes. */
  async confirmPresence(): Promise<void> {
    await (this.#presence ??= this.#askWorld());
    if (this.#isVacant) throw refuseToken();
  }

  /** Has the world asked again. */
  doubt(): void {
    this.#presence = undefined;
  }

  callerFor(token: string, expiresAtMs: number): Caller {
    const known = this.#holders.get(token);
    if (known) return known.caller;
    const id = `player-${createHash('sha256').update(token).digest('hex').slice(0, 32)}`;
    const caller = new Caller(id, `player:${this.actor}`, 'player', this);
    this.#holders.set(token, { caller });
    this.#expireAt(token, expiresAtMs);
    return caller;
  }

  /** Its connections close a moment later, so that the event which tells why goes out first. */
  vacate(): void {
    this.#isVacant = true;
    setImmediate(() => [...this.#holders.keys()].forEach((token) => this.#dismiss(token)));
  }

  async #askWorld(): Promise<void> {
    try {
      await this.usableFeatures();
    } catch (error) {
      // It keeps its callers, so that a dead token costs the world one question and not one for each try.
      this.#isVacant ||= error instanceof RefusalError && GONE.includes(error.refusal.code);
      if (this.#isVacant) return;
      this.#presence = undefined;
      throw error;
    }
  }

  #expireAt(token: string, atMs: number): void {
    const holder = this.#holders.get(token);
    const check = (): void => (Date.now() < atMs ? this.#expireAt(token, atMs) : this.#dismiss(token));
    if (holder) holder.expiry = setTimeout(check, Math.min(LONGEST_TIMER_MS, atMs - Date.now())).unref();
  }

  #dismiss(token: string): void {
    const holder = this.#holders.get(token);
    clearTimeout(holder?.expiry);
    this.#holders.delete(token);
    holder?.caller.revoke();
    if (this.#holders.size === 0) this.onUnused();
  }
}
