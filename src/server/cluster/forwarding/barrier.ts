import { Injectable } from '@nestjs/common';
import { SharedDatabase } from '../../platform/database/shared-database.js';
import { refusal } from '../../platform/errors.js';
import { Lifetime } from '../../platform/lifetime.js';
import { Peers } from '../../platform/peers.js';
import { ContentFollower } from '../features/content-follower.js';
import { MachineMirror } from '../features/machine-mirror.js';
import { Lease } from '../membership/lease.js';

/** Every request passes it first, so a client reads its own writes on any process. */
@Injectable()
export class Barrier {
  #last: { readonly read: Promise<void>; readonly passed: Promise<void> } | undefined;

  constructor(
    private readonly lifetime: Lifetime,
    private readonly database: SharedDatabase,
    private readonly lease: Lease,
    private readonly mirror: MachineMirror,
    private readonly content: ContentFollower,
    peers: Peers,
  ) {
    peers.catchUp = () => this.pass();
  }

  /** Those who come together share one read of the journal, and go on in the order in which they came. */
  pass(): Promise<void> {
    const read = this.database.journal.catchUp();
    if (this.#last?.read !== read) this.#last = { read, passed: this.#pass(read) };
    return this.#last.passed;
  }

  async #pass(read: Promise<void>): Promise<void> {
    const { leaseMs } = this.lease;
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      const detail = `The database has not answered for ${leaseMs / 1000} s. Try again shortly.`;
      timer = setTimeout(() => reject(refusal('storage_unavailable', detail)), leaseMs);
    });
    await Promise.race([read, late]).finally(() => clearTimeout(timer));
    if (!(await this.lifetime.waitFor(() => this.mirror.hasStarted, this.mirror.placed, leaseMs / 1000)))
      throw refusal('not_ready', 'This process has yet to join the cluster. Try again shortly.');
    await this.content.round;
  }
}
