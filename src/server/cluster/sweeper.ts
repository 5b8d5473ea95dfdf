import { Injectable } from '@nestjs/common';
import { ControlLog, together } from '../events/control-log.js';
import { Log } from '../platform/log.js';
import { Facts } from './membership/facts.js';
import { Lease } from './membership/lease.js';
import { Roster } from './membership/roster.js';
import { Placements } from './worlds/placements.js';

/** The leader's chore: it takes dead processes off the list, and finds owners for worlds that have none. */
@Injectable()
export class Sweeper {
  constructor(
    private readonly log: Log,
    private readonly controlLog: ControlLog,
    private readonly lease: Lease,
    private readonly facts: Facts,
    private readonly roster: Roster,
    private readonly placements: Placements,
  ) {}

  async sweep(): Promise<void> {
    if (this.#dead.length === 0 && !(this.#mayPlace && this.placements.hasOrphans)) return;
    await this.controlLog.writeAsLeader(async () => {
      await this.lease.judgeAll();
      const dead = this.#dead;
      if (dead.length > 0)
        this.log.pino.warn({ processes: dead }, 'taking over from processes that are gone');
      return together(this.roster.remove(dead), this.#mayPlace ? this.placements.reassign(dead) : {});
    });
  }

  get #dead(): string[] {
    return this.roster.ids().filter((id) => id !== this.lease.id && this.lease.verdictOn(id) === 'dead');
  }

  /** Worlds wait for the climb after a start, so that processes which start together share them. */
  get #mayPlace(): boolean {
    return this.facts.get('risen') !== undefined;
  }
}
