import { Injectable } from '@nestjs/common';
import { ContentLibrary } from '../../../content/library.js';
import { Emitter } from '../../../engine/kernel/emitter.js';
import { FeatureCatalog } from '../../features/feature-catalog.js';
import { FeatureRunner } from '../../features/feature-runner.js';
import { FeatureSteering } from '../../features/feature-steering.js';
import { Pausers } from '../../features/pausers.js';
import { Config } from '../../platform/config.js';
import { Log } from '../../platform/log.js';
import { Metrics } from '../../platform/operations/metrics.js';
import { Situations } from '../situations.js';
import { ContentFeed } from './content-feed.js';
import { Gauges } from './gauges.js';
import type { FromWorker, ToWorker, WorldReport } from './messages.js';
import { WorldWorker } from './world-worker.js';

const LAST_FLUSH_MS = 3000;

/** The world that a worker was running when it was lost. */
export type Culprit = 'this' | 'another' | 'none';

/** One load of a world, as its worker's listener. */
export interface Tenant {
  onReport(report: WorldReport): void;
  onWorkerLost(cause: string, culprit: Culprit): void;
}

export interface Tenancy {
  readonly handle: number;
  send(message: ToWorker): void;
  leave(): void;
}

interface Slot {
  readonly worker: WorldWorker;
  readonly feed: ContentFeed;
  readonly tenants: Map<number, Tenant>;
  readonly flushedAll: Emitter;
  appliedRevision: number;
  /** The last revision that a request has waited for. */
  awaitedRevision: number;
}

/** The worker threads. Each starts when a world first needs it, and is kept told of content and features. */
@Injectable()
export class WorkerPool {
  readonly #slots = new Map<number, Slot>();
  readonly #gauges: SharedArrayBuffer;
  #lastHandle = 0;

  constructor(
    private readonly config: Config,
    private readonly log: Log,
    private readonly library: ContentLibrary,
    private readonly catalog: FeatureCatalog,
    private readonly runner: FeatureRunner,
    private readonly situations: Situations,
    pausers: Pausers,
    steering: FeatureSteering,
    metrics: Metrics,
  ) {
    this.#gauges = Gauges.allocate(config.limits.maxWorkers);
    runner.progressed.listen(() => this.#tellWorkers());
    pausers.changed.listen(() => this.#tellWorkers());
    steering.addFollower(() => {
      const sent = Array.from(this.#slots, ([index, slot]) => ({
        index,
        slot,
        revision: (slot.awaitedRevision = slot.feed.revision),
      }));
      return () =>
        sent.every(
          ({ index, slot, revision }) => slot.appliedRevision >= revision || this.#slots.get(index) !== slot,
        );
    });
    metrics.gauge('actors', 'Actors in all worlds.', [], (gauge) =>
      gauge.set(new Gauges(this.#gauges, 0).total('actors')),
    );
  }

  /** Starts the first thread before any world needs it. */
  warmUp(): void {
    if (this.#slots.size === 0) this.#start(0);
  }

  /** Places a world on the worker that has the fewest. */
  admit(tenant: Tenant): Tenancy {
    const loadOf = (index: number): number => this.#slots.get(index)?.tenants.size ?? 0;
    let index = 0;
    for (let other = 1; other < this.config.limits.maxWorkers && loadOf(index) > 0; other += 1)
      if (loadOf(other) < loadOf(index)) index = other;
    const { worker, tenants } = this.#slots.get(index) ?? this.#start(index);
    const handle = (this.#lastHandle += 1);
    tenants.set(handle, tenant);
    return {
      handle,
      send: (message) => worker.send(message),
      leave() {
        if (tenants.delete(handle)) worker.send({ op: 'close', handle });
      },
    };
  }

  /** Stores realtime worlds' progress, and ends the threads. */
  async close(): Promise<void> {
    const closings = Array.from(this.#slots.values(), async ({ worker, flushedAll }) => {
      worker.send({ op: 'flushAll' });
      await new Promise<void>((done) => {
        flushedAll.listen(done);
        setTimeout(done, LAST_FLUSH_MS);
      });
      worker.end();
    });
    await Promise.all(closings);
  }

  #start(index: number): Slot {
    const { limits } = this.config;
    const settings = { slot: index, gauges: this.#gauges, projectRoot: this.library.root, limits };
    const worker = new WorldWorker(settings, limits.maxStallSeconds, {
      onMessage: (message) => this.#receive(slot, message),
      onLoss: (cause, culprit) => {
        this.log.pino.error({ cause }, 'a worker thread was lost');
        this.#slots.delete(index);
        const forOthers = culprit === 0 ? 'none' : 'another';
        for (const [handle, tenant] of Array.from(slot.tenants))
          tenant.onWorkerLost(cause, handle === culprit ? 'this' : forOthers);
        this.runner.progressed.emit();
      },
    });
    const slot: Slot = {
      worker,
      feed: new ContentFeed(this.library),
      tenants: new Map(),
      flushedAll: new Emitter(),
      appliedRevision: 0,
      awaitedRevision: 0,
    };
    this.#slots.set(index, slot);
    this.#tellWorkers();
    return slot;
  }

  #receive(slot: Slot, message: FromWorker): void {
    if ('handle' in message) slot.tenants.get(message.handle)?.onReport(message);
    else if (message.op === 'warning')
      this.log.pino.error({ cause: message.message }, "a project's code failed on a worker thread");
    else if (message.op === 'flushedAll') slot.flushedAll.emit();
    else {
      const isAwaited = slot.appliedRevision < slot.awaitedRevision;
      slot.appliedRevision = message.revision;
      // Progress sends the next update, so reporting each answer would send one for every feature that registers.
      if (isAwaited) this.runner.progressed.emit();
    }
  }

  #tellWorkers(): void {
    if (this.#slots.size === 0) return;
    const situation = this.situations.current();
    for (const { worker, feed } of this.#slots.values()) {
      const update = feed.nextUpdate(this.catalog.plugins, situation);
      if (update) worker.send({ op: 'update', update });
    }
  }
}
