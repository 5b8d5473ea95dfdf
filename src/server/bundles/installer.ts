import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { BundleError } from '../../content/bundles/bundle-error.js';
import { unpack } from '../../content/bundles/unpack.js';
import { allowsBundleFrom } from '../../engine/features/policy.js';
import { isAbove } from '../../engine/features/states.js';
import { ABANDONED } from '../../engine/features/transitions.js';
import { describeThrown, type Failure } from '../../engine/kernel/result.js';
import { ControlLog } from '../events/control-log.js';
import { FeatureCatalog } from '../features/feature-catalog.js';
import { FeatureRunner } from '../features/feature-runner.js';
import { FeatureWork, type BundleWork } from '../features/feature-work.js';
import { Hooks } from '../features/hooks.js';
import { KillSignals } from '../features/kill-signals.js';
import { Config } from '../platform/config.js';
import { Leadership } from '../platform/leadership.js';
import { PolicyStore } from '../policies/policy-store.js';
import { BundleFolders } from './bundle-folders.js';
import { BundleStore, type StoredBundle } from './bundle-store.js';
import { download } from './download.js';
import { NO_PROGRESS, ProgressMeter } from './progress.js';

interface Transfer {
  readonly stop: AbortController;
  readonly ended: Promise<unknown>;
}

/** The work of Downloading and Uninstalling. */
@Injectable()
export class Installer implements BundleWork, OnModuleDestroy {
  readonly #transfers = new Map<string, Transfer>();
  readonly #outcomes = new Map<string, Promise<Failure | undefined>>();

  constructor(
    private readonly config: Config,
    private readonly controlLog: ControlLog,
    private readonly policies: PolicyStore,
    private readonly catalog: FeatureCatalog,
    private readonly hooks: Hooks,
    private readonly kills: KillSignals,
    private readonly runner: FeatureRunner,
    private readonly folders: BundleFolders,
    private readonly store: BundleStore,
    private readonly leadership: Leadership,
    work: FeatureWork,
  ) {
    work.useForBundles(this);
    runner.progressed.listen(() => this.#stopUnwanted());
    leadership.lost.listen(() => this.#transfers.forEach(({ stop }) => stop.abort()));
  }

  async onModuleDestroy(): Promise<void> {
    const transfers = [...this.#transfers.values()];
    for (const { stop } of transfers) stop.abort();
    await Promise.allSettled(transfers.map(({ ended }) => ended));
  }

  /** A process that takes the lead may be half way through its own download. */
  download(feature: string): Promise<Failure | undefined> {
    const outcome =
      this.#outcomes.get(feature) ?? this.#download(feature).finally(() => this.#outcomes.delete(feature));
    this.#outcomes.set(feature, outcome);
    return outcome;
  }

  async #download(feature: string): Promise<Failure | undefined> {
    const { bundle, folder } = this.catalog.require(feature);
    if (bundle?.isDownloaded && existsSync(folder)) return undefined;

    const stop = new AbortController();
    const killed = this.kills.signalFor(feature);
    const onKill = (): void => stop.abort();
    if (killed.aborted) onKill();
    killed.addEventListener('abort', onKill);
    const ended = this.#install(this.store.get(feature), folder, stop.signal);
    this.#transfers.set(feature, { stop, ended });
    try {
      return await ended;
    } catch (thrown) {
      // Asked afresh, as the switch may have been lifted while the download was being cleared away.
      if (this.kills.signalFor(feature).aborted)
        return { code: 'killed', message: `A kill switch stopped the download of ${feature}.` };
      return stop.signal.aborted ? ABANDONED : failureOf(thrown, 'written');
    } finally {
      this.#transfers.delete(feature);
      killed.removeEventListener('abort', onKill);
    }
  }

  async uninstall(feature: string): Promise<Failure | undefined> {
    const { bundle, folder } = this.catalog.require(feature);
    if (!bundle) return undefined;
    try {
      await this.folders.discard(folder);
      return undefined;
    } catch (thrown) {
      return failureOf(thrown, 'deleted');
    } finally {
      if (bundle.isDownloaded) this.store.list([this.store.get(feature)]);
    }
  }

  async #install(bundle: StoredBundle, folder: string, signal: AbortSignal): Promise<Failure | undefined> {
    const { name } = bundle;
    signal.throwIfAborted();
    await this.hooks.announce('downloading', name, NO_PROGRESS);
    await this.folders.install(folder, (scratch) => this.#fetchInto(scratch, bundle, signal));

    // Only now can its descriptor be read, and it may be broken or close a cycle.
    const failure = this.store.list([bundle]) ?? this.catalog.require(name).failure;
    if (failure) {
      await this.folders.discard(folder).finally(() => this.store.list([bundle]));
      return failure;
    }
    // The request could not retry dependencies that nobody knew of yet.
    if (this.leadership.isLeading)
      this.runner.update((machines) => machines.retry(name, machines.status(name).wanted));
    return undefined;
  }

  async #fetchInto(scratch: string, bundle: StoredBundle, signal: AbortSignal): Promise<string> {
    const { limits } = this.config;
    const { name: feature, url } = this.catalog.require(bundle.name);
    const [zipPath, folder] = [join(scratch, 'bundle.zip'), join(scratch, 'files')];
    const meter = new ProgressMeter((progress) =>
      this.controlLog.emit({ type: 'observer.downloading', data: { feature, url, ...progress } }),
    );
    await download({
      source: bundle,
      path: zipPath,
      limits,
      signal,
      isAllowed: (address) => allowsBundleFrom(this.policies.current.policy, address),
      onProgress: (received, total) => meter.advance(received, total, performance.now()),
    });
    meter.finish();
    await unpack({ feature, zipPath, folder, limits, signal });
    return folder;
  }

  #stopUnwanted(): void {
    for (const [feature, { stop }] of this.#transfers) if (!this.#isWanted(feature)) stop.abort();
  }

  /** Other processes download what the leader already has. */
  #isWanted(feature: string): boolean {
    if (!this.catalog.find(feature)) return false;
    const { isAskedToRise, secured } = this.runner.machines.status(feature);
    return isAskedToRise || isAbove(secured, 'StatusKnown');
  }
}

function failureOf(thrown: unknown, verb: 'written' | 'deleted'): Failure {
  if (thrown instanceof BundleError) return { code: thrown.code, message: thrown.message };
  return {
    code: 'storage_unavailable',
    message: `The bundle's files cannot be ${verb}: ${describeThrown(thrown)}`,
  };
}
