import { randomBytes, randomInt } from 'node:crypto';
import { Injectable, type OnApplicationBootstrap, type OnModuleInit } from '@nestjs/common';
import { compareNames, didYouMean } from '../../engine/kernel/names.js';
import type { Page, PageQuery } from '../../protocol/queries.js';
import type { BodyOf } from '../../protocol/route.js';
import type { worldRoutes } from '../../protocol/worlds/worlds.js';
import { FeatureRunner } from '../features/feature-runner.js';
import type { Idempotency } from '../platform/database/receipts.js';
import { refusal } from '../platform/errors.js';
import { Lifetime } from '../platform/lifetime.js';
import { flagOf } from '../platform/limits.js';
import { Metrics } from '../platform/operations/metrics.js';
import { paginate } from '../platform/paging.js';
import { Situations } from './situations.js';
import type { Answer } from './threads/messages.js';
import { WorldEntry, type Directory, type WorldStatus } from './world-entry.js';
import { RunServices } from './world-run.js';
import { featuresIn, type StoredWorld } from './world-store.js';

const WORLDS_LOADED_AT_ONCE = 32;
const MOST_IDS_TO_SUGGEST_FROM = 200;

/** The server's worlds, by id. */
@Injectable()
export class Worlds implements Directory, OnModuleInit, OnApplicationBootstrap {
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
    this.#stored = await this.services.store.list();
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

  require(id: string): WorldEntry {
    this.#requireLoaded();
    const entry = this.#entries.get(id);
    if (entry?.isListed) return entry;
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
    return entry?.isListed ? entry.tokenSecret : undefined;
  }

  create(
    { id: chosen, experience, snapshot, ...settings }: BodyOf<typeof worldRoutes.createWorld>,
    idempotency?: Idempotency,
  ): Promise<Answer> {
    this.#requireLoaded();
    const id = chosen ?? `world-${randomBytes(8).toString('hex')}`;
    const limit = this.services.config.limits.maxWorlds;
    if (this.#entries.has(id))
      throw refusal(
        'already_exists',
        `There is already a world "${id}". Choose another id, or leave it out.`,
      );
    if (this.#entries.size >= limit)
      throw refusal(
        'too_large',
        `This server may hold ${limit} worlds (${flagOf('maxWorlds')}). Delete one first.`,
      );
    const opening = { from: 'request', settings, seed: randomInt(2 ** 32), snapshot, experience } as const;
    return this.#add(id, 'Creating', settings.durable ?? true).create(opening, idempotency);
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
    this.services.recordings.end(entry.id);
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
      !(await this.lifetime.waitFor(
        () => this.runner.machines.areAllSettled,
        this.runner.progressed,
        Infinity,
      ))
    )
      return;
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
