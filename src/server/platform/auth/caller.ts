import { ROLES, type Role } from '../../../protocol/route.js';
import { Emitter } from '../../../engine/kernel/emitter.js';
import type { Refusal } from '../../../engine/kernel/result.js';
import { refusal, withoutSecrets } from '../errors.js';
import type { Allowance } from './allowance.js';

/** The actor that a player token stands for. */
export interface Player {
  readonly world: string;
  readonly actor: string;
  readonly serial: number;
  readonly allowance: Allowance;
  /** Rejects if the actor has gone. */
  confirmPresence(): Promise<void>;
  /** The features whose definitions can be used in its world. */
  usableFeatures(): Promise<readonly string[]>;
}

/** Whoever holds one credential. */
export class Caller {
  /** Tells connections that outlive a request to close. */
  readonly revoked = new Emitter();
  #isRevoked = false;
  #second = 0;
  #requests = 0;

  constructor(
    readonly id: string,
    readonly name: string,
    readonly role: Role | 'player',
    readonly player?: Player,
  ) {}

  revoke(): void {
    this.#isRevoked = true;
    this.revoked.emit();
  }

  /** For a request that has waited since it was admitted. */
  requireValid(): void {
    if (this.#isRevoked)
      throw refusal('unauthenticated', 'Access ended while this request waited. Send a valid key.');
  }

  has(role: Role): boolean {
    return this.role !== 'player' && ROLES.indexOf(this.role) >= ROLES.indexOf(role);
  }

  require(role: Role): void {
    if (this.has(role)) return;
    if (this.player)
      throw refusal('forbidden', `This needs a key with the role ${role} or higher, not a player token.`);
    throw refusal(
      'forbidden',
      `This needs the role ${role} or higher, and the key "${this.name}" has the role ${this.role}.`,
    );
  }

  /** A key covers every world. A player is not told whether another world exists. */
  requireWorld(world: string | undefined): void {
    if (this.player && world !== this.player.world)
      throw refusal('forbidden', 'A player token is good only for its own world.');
  }

  /** A refusal as this caller may see it. */
  censor(given: Refusal): Refusal {
    return this.player ? withoutSecrets(given) : given;
  }

  /** Counts a request, and returns how many there have been in this second. */
  countRequest(nowMs: number): number {
    const second = Math.floor(nowMs / 1000);
    if (second !== this.#second) [this.#second, this.#requests] = [second, 0];
    return (this.#requests += 1);
  }
}
