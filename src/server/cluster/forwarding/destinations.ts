import { Injectable } from '@nestjs/common';
import { refusal } from '../../platform/errors.js';
import { ProjectAgreement } from '../features/project-agreement.js';
import { Facts } from '../membership/facts.js';
import { Lease } from '../membership/lease.js';
import { Roster } from '../membership/roster.js';
import { Tally } from '../tally.js';
import { leastLoaded, Placements } from '../worlds/placements.js';
import { Reach } from './reach.js';

export function worldOfStream(stream: unknown): string | undefined {
  return typeof stream === 'string' ? /^worlds\/(.*)$/s.exec(stream)?.[1] : undefined;
}

/** Which other process is to answer. Undefined is this one, if only to say that nobody can. */
@Injectable()
export class Destinations {
  /** By process: new worlds that were sent there, and may not be placed yet. */
  readonly #expected = new Tally();
  /** Where each of those with an idempotency key went, so that its twin follows. */
  readonly #sentTo = new Map<string, string>();

  constructor(
    private readonly lease: Lease,
    private readonly facts: Facts,
    private readonly roster: Roster,
    private readonly agreement: ProjectAgreement,
    private readonly placements: Placements,
    private readonly reach: Reach,
  ) {}

  ofWorld(world: string): string | undefined {
    return this.#other(this.placements.get(world)?.owner);
  }

  ofLeader(): string | undefined {
    return this.#other(this.facts.get('leader')?.process);
  }

  /** The least loaded, unless the request is a repeat. `onAnswer` is given what to call once it is answered. */
  ofNewWorld(madeBy: string | undefined, onAnswer: (answered: () => void) => void): string | undefined {
    const made =
      madeBy === undefined ? undefined : (this.placements.madeBy(madeBy)?.owner ?? this.#sentTo.get(madeBy));
    if (made !== undefined) return this.#other(made);
    const nearestFirst = this.roster
      .takers()
      .filter((id) => !this.reach.misses(id))
      .sort((a, b) => Number(b === this.lease.id) - Number(a === this.lease.id));
    const taker = leastLoaded(
      new Map(nearestFirst.map((id) => [id, this.placements.countOf(id) + this.#expected.of(id)])),
    );
    if (taker === undefined) return undefined;
    this.#expected.add(taker, 1);
    if (madeBy !== undefined) this.#sentTo.set(madeBy, taker);
    onAnswer(() => {
      this.#expected.add(taker, -1);
      this.#sentTo.delete(madeBy ?? '');
    });
    return this.#other(taker);
  }

  /** For what this process would answer, or check, by other content than the cluster has. */
  requireContent(): void {
    if (this.roster.self?.status === 'Aside')
      throw refusal('not_ready', `This process stands aside: ${this.agreement.describeDifference()}`);
  }

  #other(process: string | undefined): string | undefined {
    return process !== undefined && process !== this.lease.id && this.roster.mayOwn(process)
      ? process
      : undefined;
  }
}
