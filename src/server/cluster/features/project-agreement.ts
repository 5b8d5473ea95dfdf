import { Injectable } from '@nestjs/common';
import { ContentLibrary } from '../../../content/library.js';
import { Emitter } from '../../../engine/kernel/emitter.js';
import { ControlLog, together, type ControlEdit, type Rider } from '../../events/control-log.js';
import { FeatureCatalog } from '../../features/feature-catalog.js';
import { Leadership } from '../../platform/leadership.js';
import { Rescanner } from '../../project/rescanner.js';
import { Identity } from '../identity.js';
import { Facts } from '../membership/facts.js';
import { Lease } from '../membership/lease.js';

/** Whether this process's project is the cluster's. The leader's rescan sets that anew, and has every process scan. */
@Injectable()
export class ProjectAgreement {
  readonly changed = new Emitter();
  #needsRescan = false;
  #isRescanning = false;
  #isImposing = false;

  constructor(
    private readonly library: ContentLibrary,
    private readonly catalog: FeatureCatalog,
    private readonly identity: Identity,
    private readonly lease: Lease,
    private readonly facts: Facts,
    leadership: Leadership,
    controlLog: ControlLog,
    rescanner: Rescanner,
  ) {
    this.#hashNow();
    const rider: Rider = () => (this.#isImposing ? this.impose() : undefined);
    rescanner.adopted.listen(() => {
      this.#hashNow();
      this.#isImposing = leadership.isLeading;
      controlLog.carry(rider);
    });
    leadership.lost.listen(() => (this.#isImposing = false));
    facts.watch('project', (project) => {
      this.#needsRescan ||= project?.by !== lease.id;
      this.changed.emit();
    });
  }

  get needsRescan(): boolean {
    return this.#needsRescan;
  }

  /** The hashes may differ for now. */
  get isPending(): boolean {
    return this.#needsRescan || this.#isRescanning || this.#isImposing;
  }

  get isMet(): boolean {
    return this.identity.projectHash === this.facts.get('project')?.hash;
  }

  describeDifference(): string {
    const hashes = `its project has the hash ${this.identity.projectHash}, and the cluster's ${this.facts.get('project')?.hash}`;
    return `${hashes}, so it takes neither the lead nor worlds. Give it the same files and restart it.`;
  }

  impose(): ControlEdit {
    const hash = this.identity.projectHash;
    return together(this.facts.set('project', { hash, by: this.lease.id }), {
      apply: () => (this.#isImposing &&= hash !== this.identity.projectHash),
    });
  }

  /** Features that leave must have been unloaded. If the scan fails, the old list stays, and so does its hash. */
  async rescan(): Promise<void> {
    [this.#needsRescan, this.#isRescanning] = [false, true];
    try {
      if (!(await this.library.rescan()).ok) return;
      this.catalog.adoptScan();
      this.#hashNow();
    } finally {
      this.#isRescanning = false;
      this.changed.emit();
    }
  }

  /** At once, while the files are still those that were scanned. */
  #hashNow(): string {
    this.identity.forgetHash();
    return this.identity.projectHash;
  }
}
