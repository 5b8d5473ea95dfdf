import { Injectable } from '@nestjs/common';
import { Log } from '../../platform/log.js';
import { Lease } from '../membership/lease.js';
import { Roster } from '../membership/roster.js';

/** The processes that this one has failed to connect to within the last lease, though they may be alive. */
@Injectable()
export class Reach {
  readonly #failedAtMs = new Map<string, number>();

  constructor(
    private readonly log: Log,
    private readonly lease: Lease,
    private readonly roster: Roster,
  ) {
    roster.left.listen((process) => this.#failedAtMs.delete(process));
  }

  misses(process: string): boolean {
    return performance.now() - (this.#failedAtMs.get(process) ?? -Infinity) < this.lease.leaseMs;
  }

  noteFailure(process: string, { code, message }: NodeJS.ErrnoException): void {
    const url = this.roster.get(process)?.url;
    if (url === undefined || this.misses(process)) return;
    this.#failedAtMs.set(process, performance.now());
    this.log.pino.warn(
      { process, url, cause: code ?? message },
      'a process cannot be reached. If it is up, check its --advertise',
    );
  }
}
