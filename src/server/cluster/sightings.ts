import { Injectable } from '@nestjs/common';
import { ControlLog } from '../events/control-log.js';
import { Presence } from '../fleet/presence.js';
import { Database } from '../platform/database/database.js';
import { Outbox } from './outbox.js';

/** Well within the shortest time to live, and long enough for a fleet's reports to share a commit. */
const GATHER_MS = 200;

/** Tells the other processes of agents whose reports had no news, and so were not stored. */
@Injectable()
export class Sightings {
  readonly #seen = new Set<string>();

  constructor(database: Database, controlLog: ControlLog, presence: Presence) {
    const sighted = database.notices.topic<{ agents: readonly string[]; atMs: number }>(
      'agents seen',
      ({ agents, atMs }) => {
        for (const agent of agents) presence.hearOf(agent, atMs);
      },
    );
    const outbox = new Outbox(controlLog, (agents) => ({
      notices: sighted({ agents, atMs: Date.now() }).notices,
    }));
    const send = (): void => {
      for (const agent of this.#seen) outbox.add(agent);
      this.#seen.clear();
    };
    presence.seen.listen((agent) => {
      if (this.#seen.size === 0) setTimeout(send, GATHER_MS).unref();
      this.#seen.add(agent);
    });
  }
}
