import { Injectable } from '@nestjs/common';
import { Access } from '../platform/auth/access.js';
import { Allowance } from '../platform/auth/allowance.js';
import type { Caller } from '../platform/auth/caller.js';
import { Config } from '../platform/config.js';
import { RefusalError, unwrap, withoutSecrets } from '../platform/errors.js';
import { Departures } from '../worlds/departures.js';
import { Worlds } from '../worlds/worlds.js';
import { isPlayerToken, readToken, type Claims } from './player-token.js';
import { refuseToken, Seat } from './seat.js';

/** Turns player tokens into callers, and ends those when their actor or world goes. */
@Injectable()
export class Seats {
  /** By world, then by actor. */
  readonly #seats = new Map<string, Map<string, Seat>>();

  constructor(
    private readonly config: Config,
    private readonly worlds: Worlds,
    access: Access,
    departures: Departures,
  ) {
    access.findPlayer = (secret) => (isPlayerToken(secret) ? this.#callerFor(secret) : undefined);
    departures.ofActors.listen(({ world, actor }) => this.#vacate(this.#seats.get(world)?.get(actor)));
    departures.ofOwners.listen((world) => this.#seats.get(world)?.forEach((seat) => seat.doubt()));
    departures.ofWorlds.listen((world) => this.#seats.get(world)?.forEach((seat) => this.#vacate(seat)));
  }

  #callerFor(token: string): Caller {
    const claims = readToken(token, (world) => this.worlds.tokenSecretOf(world));
    if (!claims || claims.expiresAtMs <= Date.now()) throw refuseToken();
    let seat = this.#seats.get(claims.world)?.get(claims.actor);
    if (seat && seat.serial > claims.serial) throw refuseToken();
    if (seat?.serial !== claims.serial) {
      this.#vacate(seat);
      seat = this.#add(claims);
    }
    return seat.callerFor(token, claims.expiresAtMs);
  }

  #add(claims: Claims): Seat {
    const seat: Seat = new Seat(
      claims,
      new Allowance(this.config.limits),
      () => this.#usableFeatures(claims),
      () => this.#forget(seat),
    );
    const seats = this.#seats.get(seat.world) ?? new Map<string, Seat>();
    this.#seats.set(seat.world, seats.set(seat.actor, seat));
    return seat;
  }

  async #usableFeatures({ world, actor, serial }: Claims): Promise<string[]> {
    // Whatever the player asks is sent on to the world's owner, which checks for itself.
    if (this.worlds.isElsewhere(world)) return [];
    const query = { type: 'readAsPlayer', player: actor, serial, query: { type: 'listUsableFeatures' } };
    try {
      const { answer } = await this.worlds.require(world).run.ask({ op: 'read', query });
      return (JSON.parse(unwrap(answer) ?? '') as { items: string[] }).items;
    } catch (error) {
      throw error instanceof RefusalError ? new RefusalError(withoutSecrets(error.refusal)) : error;
    }
  }

  #vacate(seat: Seat | undefined): void {
    if (!seat) return;
    seat.vacate();
    this.#forget(seat);
  }

  #forget(seat: Seat): void {
    const seats = this.#seats.get(seat.world);
    if (seats?.get(seat.actor) !== seat) return;
    seats.delete(seat.actor);
    if (seats.size === 0) this.#seats.delete(seat.world);
  }
}
