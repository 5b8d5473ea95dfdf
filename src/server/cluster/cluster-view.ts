import { Injectable } from '@nestjs/common';
import type { Cluster } from '../../protocol/cluster.js';
import { Rescanner } from '../project/rescanner.js';
import { Worlds } from '../worlds/worlds.js';
import { Identity, newProcessId } from './identity.js';

export abstract class ClusterView {
  abstract describe(): Cluster;
}

/** A server on SQLite, as a cluster of one. */
@Injectable()
export class SoloView implements ClusterView {
  readonly #id = newProcessId();

  constructor(
    private readonly identity: Identity,
    private readonly worlds: Worlds,
    rescanner: Rescanner,
  ) {
    rescanner.adopted.listen(() => identity.forgetHash());
  }

  describe(): Cluster {
    const { url, projectHash, version, startedAt } = this.identity;
    const id = this.#id;
    return {
      database: 'sqlite',
      self: id,
      leader: id,
      term: 0,
      leaseSeconds: null,
      projectHash,
      worldsWithoutOwner: 0,
      processes: [{ id, url, status: 'Serving', worlds: this.worlds.count, projectHash, version, startedAt }],
    };
  }
}
