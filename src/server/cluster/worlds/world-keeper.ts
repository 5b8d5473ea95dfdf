import { Injectable } from '@nestjs/common';
import { anyOf, Emitter } from '../../../engine/kernel/emitter.js';
import type { Page } from '../../../protocol/queries.js';
import { ControlLog } from '../../events/control-log.js';
import { FeatureRunner } from '../../features/feature-runner.js';
import { Config } from '../../platform/config.js';
import { keyOf, type Idempotency } from '../../platform/database/receipts.js';
import { refusal, RefusalError } from '../../platform/errors.js';
import { Lifetime } from '../../platform/lifetime.js';
import { Log } from '../../platform/log.js';
import { Departures } from '../../worlds/departures.js';
import { Recordings } from '../../worlds/recordings/recordings.js';
import { WorkerPool } from '../../worlds/threads/worker-pool.js';
import { requireRoomFor, type NewWorld, type WorldRegistry } from '../../worlds/world-registry.js';
import { WorldStore } from '../../worlds/world-store.js';
import { Worlds, WORLDS_LOADED_AT_ONCE } from '../../worlds/worlds.js';
import { Facts } from '../membership/facts.js';
import { Lease } from '../membership/lease.js';
import { Roster } from '../membership/roster.js';
import { Placements, type Placement } from './placements.js';
import { WorldLists } from './world-lists.js';

/** Keeps the worlds that run here in line with those that are placed here, for as long as the lease holds. */
@Injectable()
export class WorldKeeper implements WorldRegistry {
  readonly #reviewed = new Emitter();
  /** The worlds that wait for a review, and those whose review failed and waits for the next beat. */
  readonly #due = new Set<string>();
  readonly #failed = new Set<string>();
  readonly #underWay = new Map<string, Promise<void>>();
  #couldOwn = false;

  constructor(
    private readonly config: Config,
    private readonly lifetime: Lifetime,
    private readonly log: Log,
    private readonly controlLog: ControlLog,
    private readonly runner: FeatureRunner,
    private readonly worlds: Worlds,
    private readonly store: WorldStore,
    private readonly recordings: Recordings,
    private readonly lease: Lease,
    private readonly roster: Roster,
    private readonly placements: Placements,
    private readonly lists: WorldLists,
    facts: Facts,
    workers: WorkerPool,
    departures: Departures,
  ) {
    worlds.registry = this;
    placements.changed.listen((changes) => {
      for (const { id, before, after } of changes) {
        if (before?.fence === after?.fence) continue;
        if (before?.owner === lease.id) worlds.surrenderAll([id]);
        if (after?.owner === lease.id) this.#due.add(id);
        if (!after) departures.ofWorlds.emit(id);
      }
      this.#reviewDue();
    });
    anyOf(lease.turned, roster.changed).listen(() => this.#followLease());
    // A takeover should not wait for a thread to start.
    roster.changed.listen(() => roster.size > 1 && this.#mayOwn && lifetime.isRunning && workers.warmUp());
    // A process that stood aside starts the cluster afresh without being started itself.
    facts.watch(
      'risen',
      (risen) =>
        risen ?? void this.start().finally(lifetime.delayReadiness('the worlds of the cluster to load')),
    );
    lease.beaten.listen(() => {
      for (const id of this.#failed) this.#due.add(id);
      this.#failed.clear();
      this.#reviewDue();
    });
    runner.progressed.listen(() => this.#reviewDue());
  }

  async start(): Promise<void> {
    const isDone = (): boolean =>
      this.runner.footing.hasRisen() &&
      !this.placements.hasOrphans &&
      this.#due.size + this.#failed.size + this.#underWay.size === 0;
    await this.lifetime.waitFor(
      isDone,
      anyOf(this.#reviewed, this.runner.progressed, this.lease.beaten),
      Infinity,
    );
  }

  livesOn(id: string): boolean {
    const { durable = false, owner = '' } = this.placements.get(id) ?? {};
    return durable || (owner !== this.lease.id && this.roster.mayOwn(owner));
  }

  tokenSecretOf(id: string): string | undefined {
    return this.placements.get(id)?.tokenSecret;
  }

  list(call: Parameters<WorldRegistry['list']>[0]): Promise<Page<unknown>> | undefined {
    return this.lists.gather(call);
  }

  async claim({ id, durable, tokenSecret }: NewWorld, idempotency: Idempotency | undefined): Promise<number> {
    const madeBy = idempotency && keyOf(idempotency);
    const { answer } = await this.controlLog.write(undefined, () => {
      const twin = madeBy === undefined ? undefined : this.placements.madeBy(madeBy);
      // A repeat that is sent again goes to the twin's owner, which has the receipt.
      if (twin && (twin.owner !== this.lease.id || twin.id === id || !this.worlds.has(twin.id)))
        throw refusal('not_ready', 'Another process is answering the same request. Try again shortly.');
      requireRoomFor(id, this.placements, this.config.limits);
      if (!this.#mayOwn)
        throw refusal('not_ready', 'No process can take a world just now. Try again shortly.');
      const placement = { id, durable, tokenSecret, madeBy, owner: this.lease.id, holds: [] };
      return { ...this.placements.place([placement]), answer: this.placements.nextFence };
    });
    return answer;
  }

  /** Never rejects. What fails is tried again. */
  review(id: string): Promise<void> {
    const review: Promise<void> = (this.#underWay.get(id) ?? Promise.resolve())
      .then(() => this.#review(id))
      .catch((error: unknown) => {
        if (!(error instanceof RefusalError)) this.log.explain(error);
        this.#failed.add(id);
      })
      .finally(() => {
        if (this.#underWay.get(id) === review) this.#underWay.delete(id);
        this.#reviewDue();
        this.#reviewed.emit();
      });
    this.#underWay.set(id, review);
    return review;
  }

  get #mayOwn(): boolean {
    return this.lease.isValid && this.roster.mayOwn(this.lease.id);
  }

  #followLease(): void {
    if (this.#mayOwn === this.#couldOwn) return;
    this.#couldOwn = this.#mayOwn;
    if (!this.#couldOwn) return this.worlds.surrenderAll();
    for (const { id, owner } of this.placements.all()) if (owner === this.lease.id) this.#due.add(id);
    this.#reviewDue();
  }

  /** Not during the climb after a start: a world loaded then would tear down what is merely still rising. */
  #reviewDue(): void {
    if (this.#due.size === 0 || !this.runner.footing.hasRisen()) return;
    for (const id of this.#due) {
      if (this.#underWay.size >= WORLDS_LOADED_AT_ONCE) return;
      this.#due.delete(id);
      void this.review(id);
    }
  }

  /** A world that is this process's and is not running. */
  #unattended(id: string): Placement | undefined {
    const placement = this.placements.get(id);
    return placement?.owner === this.lease.id && this.#mayOwn && !this.worlds.has(id) ? placement : undefined;
  }

  async #review(id: string): Promise<void> {
    const placement = this.#unattended(id);
    if (!placement) return;
    const { fence, tokenSecret } = placement;
    const isStillDue = (): boolean => this.#unattended(id)?.fence === fence;
    const isStored = await this.store.has({ world: id, fence });
    await this.recordings.resume(id, fence);
    if (!isStillDue()) {
      if (this.placements.get(id)?.fence !== fence) this.recordings.forget(id);
    } else if (!isStored) {
      await this.recordings.conclude(id);
      await this.controlLog.writeOwn(() =>
        this.placements.get(id)?.fence === fence ? this.placements.release(id) : {},
      );
    } else if (!this.runner.footing.hasRisen()) this.#due.add(id);
    else if (!this.lifetime.isStopping) await this.worlds.adopt(id, tokenSecret, fence);
  }
}
