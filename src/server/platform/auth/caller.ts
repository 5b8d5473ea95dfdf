import { ROLES, type Role } from '../../../protocol/route.js';
import { Emitter } from '../../../engine/kernel/emitter.js';
import { refusal } from '../errors.js';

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
    readonly role: Role,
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
    return ROLES.indexOf(this.role) >= ROLES.indexOf(role);
  }

  require(role: Role): void {
    if (this.has(role)) return;
    throw refusal(
      'forbidden',
      `This needs the role ${role} or higher, and the key "${this.name}" has the role ${this.role}.`,
    );
  }

  /** Counts a request, and returns how many there have been in this second. */
  countRequest(nowMs: number): number {
    const second = Math.floor(nowMs / 1000);
    if (second !== this.#second) [this.#second, this.#requests] = [second, 0];
    return (this.#requests += 1);
  }
}
