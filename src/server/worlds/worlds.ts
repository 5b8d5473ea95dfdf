import { randomBytes, randomInt } from 'node:crypto';
import { Injectable, type OnApplicationBootstrap, type OnModuleInit } from '@nestjs/common';
import { compareNames, didYouMean } from '../../engine/kernel/names.js';
import type { Page, PageQuery } from '../../protocol/queries.js';
import type { BodyOf } from '../../protocol/route.js';
import type { worldRoutes } from '../../protocol/worlds/worlds.js';
import { FeatureRunner } from '../features/feature-runner.js';
import type { Idempotency } from '../platform/database/receipts.js';
import { refusal, RefusalError } from '../platform/errors.js';
import { Lifetime } from '../platform/lifetime.js';
import { Metrics } from '../platform/operations/metrics.js';
import { paginate } from '../platform/paging.js';
import { refuseMoving } from './fences.js';
import { Situations } from './situations.js';
import type { Answer, Opening } from './threads/messages.js';
import { WorldEntry, type Directory, type WorldStatus } from './world-entry.js';
import { requireRoomFor, type WorldRegistry } from './world-registry.js';
import { RunServices } from './world-run.js';
import { featuresIn, type StoredWorld } from './world-store.js';

export const WORLDS_LOADED_AT_ONCE = 32;
const MOST_IDS_TO_SUGGEST_FROM = 200;

/** This process's worlds, by id. */
@Injectable()
export class Worlds implements Directory, OnModuleInit, OnApplicationBootstrap {
  /** Set in a cluster. */
  registry: WorldRegistry | undefined;
  readonly #entries = new Map<string, WorldEntry>();
  #stored: StoredWorld[] = [];
  #hasLoaded = false;

  constructor(
    private readonly lifetime: Lifetime,
    private readonly runner: FeatureRunner,
    private readonly situations: Situations,
    private readonly services: RunServices,
    metrics: Metrics,
  ) {
    metrics.gauge('worlds', 'Worlds with each status.', ['status'], (gauge) => {
      for (const { status, isListed } of this.#entries.values()) if (isListed) gauge.inc({ status });
    });
  }

  async onModuleInit(): Promise<void> {
    if (!this.services.database.isShared) this.#stored = await this.services.store.list();
    await this.services.recordings.open(new Set(this.#stored.map(({ id }) => id)));
  }

  /** Holds are taken before any machine moves, so that features climb straight to where worlds need them. */
  onApplicationBootstrap(): void {
    for (const { id, header, tokenSecret } of this.#stored.splice(0)) {
      this.#add(id, 'Loading', true, tokenSecret);
      this.services.holds.set(id, featuresIn(header).holds);
    }
    const becomeReady = this.lifetime.delayReadiness('its worlds to load');
    this.lifetime.started.listen(() =>
      this.services.log.watch(this.#loadAll().finally(becomeReady), 'loading worlds'),
    );
  }

  get count(): number {
    return this.#entries.size;
  }

  require(id: string): WorldEntry {
    this.#requireLoaded();
    const entry = this.#entries.get(id);
    if (entry?.isListed) return entry;
    if (this.isElsewhere(id)) throw new RefusalError(refuseMoving(id));
    const hint =
      this.#entries.size <= MOST_IDS_TO_SUGGEST_FROM
        ? didYouMean(
            id,
            this.#listed().map((each) => each.id),
          )
        : '';
    throw refusal('not_found', `There is no world "${id}".${hint}`);
  }

  /** A later world with the same id has another. */
  tokenSecretOf(id: string): string | undefined {
    const entry = this.#entries.get(id);
    if (this.isElsewhere(id)) return this.registry?.tokenSecretOf(id);
    return entry?.isListed ? entry.tokenSecret : undefined;
  }

  has(id: string): boolean {
    return this.#entries.has(id);
  }

  /** Whether it exists, and is on another process or on its way between two. */
  isElsewhere(id: string): boolean {
    // One that is being made here has no fence until its id proves to be free.
    return this.#entries.get(id)?.fence === undefined && this.registry?.livesOn(id) === true;
  }

  /** Loads a stored world that has been given to this process. */
  async adopt(id: string, tokenSecret: string, fence: number): Promise<void> {
    const entry = this.#add(id, 'Loading', true, tokenSecret);
    entry.fence = fence;
    this.services.departures.ofOwners.emit(id);
    await entry.load();
  }

  surrender(entry: WorldEntry): void {
    if (this.#entries.get(entry.id) !== entry) return;
    this.#entries.delete(entry.id);
    entry.leave();
    this.services.recordings.forget(entry.id);
    this.services.departures.ofOwners.emit(entry.id);
  }

  /** `ids` are all of them by default. */
  surrenderAll(ids: readonly string[] = [...this.#entries.keys()]): void {
    for (const entry of ids.flatMap((id) => this.#entries.get(id) ?? [])) this.surrender(entry);
  }

  async delete(id: string, idempotency: Idempotency | undefined): Promise<void> {
    await this.require(id).delete(idempotency);
    await this.registry?.review(id);
  }

  create(
    { id: chosen, experience, snapshot, ...settings }: BodyOf<typeof worldRoutes.createWorld>,
    idempotency?: Idempotency,
  ): Promise<Answer> {
    this.#requireLoaded();
    const id = chosen ?? `world-${randomBytes(8).toString('hex')}`;
    requireRoomFor(id, this.#entries, this.services.config.limits);
    const opening = { from: 'request', settings, seed: randomInt(2 ** 32), snapshot, experience } as const;
    const entry = this.#add(id, 'Creating', settings.durable ?? true);
    return this.registry
      ? this.#createInCluster(this.registry, entry, opening, idempotency)
      : entry.create(opening, idempotency);
  }

  async list(query: PageQuery): Promise<Page<unknown>> {
    this.#requireLoaded();
    const page = paginate(
      this.#listed().sort((a, b) => compareNames(a.id, b.id)),
      ({ id }) => id,
      query,
    );
    const views = page.items.map(async (entry): Promise<unknown[]> => {
      const outcome =
        entry.status === 'Running'
          ? await entry.run.ask({ op: 'read', query: { type: 'getWorld' } })
          : undefined;
      if (outcome?.answer.ok) return [JSON.parse(outcome.answer.value ?? '') as unknown];
      return entry.isListed ? [entry.idleView] : [];
    });
    return { ...page, items: (await Promise.all(views)).flat() };
  }

  lowered(recorded: readonly string[]): readonly string[] {
    return this.situations.lowered(recorded);
  }

  remove(entry: WorldEntry): void {
    if (this.#entries.get(entry.id) !== entry) return;
    this.#entries.delete(entry.id);
    this.services.holds.set(entry.id, []);
    this.services.departures.ofWorlds.emit(entry.id);
    if (this.registry) void this.registry.review(entry.id);
    else this.services.recordings.end(entry.id);
  }

  async #createInCluster(
    registry: WorldRegistry,
    entry: WorldEntry,
    opening: Opening,
    idempotency: Idempotency | undefined,
  ): Promise<Answer> {
    try {
      entry.fence = await registry.claim(entry, idempotency);
      return await entry.create(opening, idempotency);
    } finally {
      if (entry.fence === undefined && this.#entries.get(entry.id) === entry) this.#entries.delete(entry.id);
      await registry.review(entry.id);
    }
  }

  #add(
    id: string,
    status: WorldStatus,
    durable: boolean,
    tokenSecret = randomBytes(32).toString('base64url'),
  ): WorldEntry {
    const entry = new WorldEntry(id, status, durable, tokenSecret, this.services, this);
    this.#entries.set(id, entry);
    return entry;
  }

  #listed(): WorldEntry[] {
    return [...this.#entries.values()].filter(({ isListed }) => isListed);
  }

  /** Only once the features have settled: a world loaded sooner would tear down what is merely still rising. */
  async #loadAll(): Promise<void> {
    if (
      !(await this.lifetime.waitFor(() => this.runner.footing.hasRisen(), this.runner.progressed, Infinity))
    )
      return;
    // In a cluster each world says for itself whether it is still on its way.
    if (this.registry) {
      this.#hasLoaded = true;
      return this.registry.start();
    }
    const waiting = this.#entries.values();
    const loadInTurn = async (): Promise<void> => {
      for (const entry of waiting) if (!this.lifetime.isStopping) await entry.load();
    };
    await Promise.all(Array.from({ length: WORLDS_LOADED_AT_ONCE }, loadInTurn));
    this.#hasLoaded = true;
  }

  #requireLoaded(): void {
    if (!this.#hasLoaded)
      throw refusal('not_ready', 'The server is still loading its features and worlds. Wait for /readyz.');
  }
}
