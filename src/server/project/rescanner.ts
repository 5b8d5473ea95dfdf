import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { failureOf } from '../../content/diagnostics.js';
import { ContentLibrary } from '../../content/library.js';
import type { DestinationState } from '../../engine/features/states.js';
import { Emitter } from '../../engine/kernel/emitter.js';
import type { Rescan } from '../../protocol/project.js';
import { ControlLog } from '../events/control-log.js';
import { FeatureCatalog } from '../features/feature-catalog.js';
import { FeatureRunner } from '../features/feature-runner.js';
import { FeatureSteering } from '../features/feature-steering.js';
import { Receipts, type Idempotency } from '../platform/database/receipts.js';
import { refusal, RefusalError } from '../platform/errors.js';
import { Leadership } from '../platform/leadership.js';
import { Lifetime } from '../platform/lifetime.js';
import { Log } from '../platform/log.js';
import type { Progress } from '../platform/settling.js';

interface Scan {
  readonly summary: Rescan;
  /** Resolves once the features that had to come down have, and the new list is in use, with those that it set moving. */
  readonly adopted: Promise<readonly string[]>;
}

/** Brings the list of features in line with the project's folder. */
@Injectable()
export class Rescanner {
  /** The new list is in use. */
  readonly adopted = new Emitter();
  #lastAdoption: Promise<unknown> = Promise.resolve();
  /** Requests that come while a scan is under way share the next one. */
  #next: { readonly changed: Set<string>; readonly scan: Promise<Scan> } | undefined;

  constructor(
    private readonly lifetime: Lifetime,
    private readonly log: Log,
    private readonly leadership: Leadership,
    private readonly receipts: Receipts,
    private readonly library: ContentLibrary,
    private readonly controlLog: ControlLog,
    private readonly catalog: FeatureCatalog,
    private readonly runner: FeatureRunner,
    private readonly steering: FeatureSteering,
  ) {}

  async request(idempotency: Idempotency | undefined, waitSeconds: number): Promise<Progress<Rescan>> {
    const receipt = await this.receipts.find<Rescan>(idempotency);
    if (receipt) return { value: receipt.answer, hasArrived: true };
    const backlog = this.controlLog.backlogRefusal;
    if (backlog) throw new RefusalError(backlog);

    const term = this.leadership.storedTerm;
    const { summary, adopted } = await this.rescan([]);
    let isAtRest = (): boolean => false;
    void adopted.then((moving) => {
      isAtRest = this.steering.restOf(moving);
      this.runner.progressed.emit();
    });
    const hasArrived =
      (await this.lifetime.waitFor(() => isAtRest(), this.runner.progressed, waitSeconds)) ?? false;
    const { answer } = await this.controlLog.write(idempotency, () => {
      this.#requireLead(term);
      return { answer: summary };
    });
    await this.controlLog.flush();
    return { value: answer, hasArrived };
  }

  /** Also reloads the `changed` features, and with them all that depend on them. */
  rescan(changed: Iterable<string>): Promise<Scan> {
    if (!this.#next) {
      const toReload = new Set<string>();
      const scan = this.#lastAdoption.then(() => {
        this.#next = undefined;
        return this.#scan(toReload);
      });
      this.#next = { changed: toReload, scan };
      this.#lastAdoption = scan.then(({ adopted }) => adopted).catch(() => undefined);
    }
    for (const name of changed) this.#next.changed.add(name);
    return this.#next.scan;
  }

  async #scan(changed: ReadonlySet<string>): Promise<Scan> {
    this.#requireLead();
    const scanned = await this.library.rescan();
    if (!scanned.ok)
      throw refusal('invalid_project', `Nothing was changed. ${failureOf(scanned.error).message}`);

    const found = new Map(this.library.features.map((plugin) => [plugin.name, plugin]));
    const removed: string[] = [];
    // A descriptor that broke, healed or moved has to have its status checked again, which starts from the bottom.
    const restarted: string[] = [];
    // It may not run on without a dependency that it has gained, or on the definitions of one that it has lost.
    const rewired: string[] = [];
    for (const { name, url, failure, dependencies } of this.catalog.plugins) {
      const now = found.get(name);
      found.delete(name);
      if (!now) removed.push(name);
      else if (now.url !== url || now.failure?.message !== failure?.message) restarted.push(name);
      else if (!isDeepStrictEqual(now.dependencies, dependencies)) rewired.push(name);
    }
    const leaving = new Set([...removed, ...restarted]);
    const affected = this.catalog.graph.withDependants([
      ...leaving,
      ...rewired,
      ...[...changed].filter((name) => this.catalog.find(name)),
    ]);
    const suspensions = new Map(
      Array.from(affected, (name): [string, DestinationState] => [
        name,
        leaving.has(name) ? 'Terminal' : 'Installed',
      ]),
    );
    const summary = {
      added: [...found.keys()],
      removed,
      reloaded: [...affected].filter((name) => !removed.includes(name)),
    };
    return { summary, adopted: this.#swap(suspensions, summary) };
  }

  async #swap(suspensions: ReadonlyMap<string, DestinationState>, summary: Rescan): Promise<string[]> {
    const unrelated = new Set(this.#moving().filter((name) => !suspensions.has(name)));
    this.steering.suspend(suspensions);
    const areDown = (): boolean =>
      !this.leadership.isLeading ||
      [...suspensions.keys()].every((name) => this.runner.machines.status(name).isSettled);
    // Every step on the way down has a time limit, so this ends.
    if (!(await this.lifetime.waitFor(areDown, this.runner.progressed, Infinity)))
      return [...suspensions.keys()];
    if (!this.leadership.isLeading) {
      this.steering.suspend(new Map());
      return [];
    }
    this.controlLog.emit({ type: 'project.rescanned', data: summary });
    this.catalog.adoptScan();
    this.adopted.emit();
    this.steering.suspend(new Map());
    this.log.pino.info(summary, 'the project was rescanned');
    return this.#moving().filter((name) => !unrelated.has(name));
  }

  #requireLead(term = this.leadership.storedTerm): void {
    if (!this.leadership.isLeading || term !== this.leadership.storedTerm)
      throw refusal(
        'storage_unavailable',
        'The lead has moved, and a rescan is for the leader. Try again shortly.',
      );
  }

  #moving(): string[] {
    return this.catalog.graph.order.filter((name) => !this.runner.machines.status(name).isSettled);
  }
}
