import { Injectable } from '@nestjs/common';
import { allowsBundleFrom } from '../../engine/features/policy.js';
import { isAbove } from '../../engine/features/states.js';
import { foldName } from '../../engine/kernel/names.js';
import { ControlLog } from '../events/control-log.js';
import { Ceilings } from '../features/ceilings.js';
import { FeatureCatalog } from '../features/feature-catalog.js';
import { FeatureRunner } from '../features/feature-runner.js';
import { FeatureSteering } from '../features/feature-steering.js';
import { targetEntity, TargetStore } from '../features/target-store.js';
import { Config } from '../platform/config.js';
import { Database } from '../platform/database/database.js';
import type { Topic } from '../platform/database/notices.js';
import { refusal } from '../platform/errors.js';
import type { Write } from '../platform/http/call.js';
import { checkIfMatch } from '../platform/http/etag.js';
import { flagOf } from '../platform/limits.js';
import { Log } from '../platform/log.js';
import { PolicyStore } from '../policies/policy-store.js';
import { BundleFolders } from './bundle-folders.js';
import { bundleEntity, BundleStore, type StoredBundle } from './bundle-store.js';
import { refuseOrigin } from './download.js';

const STATUS_WAIT_SECONDS = 10;

/** Adds and removes bundles. Both drop the name's stored target, which would start a download unasked. */
@Injectable()
export class BundleRequests {
  readonly #added: Topic<StoredBundle>;
  readonly #removed: Topic<string>;
  #discarding: Promise<void> | undefined;

  constructor(
    private readonly config: Config,
    private readonly log: Log,
    private readonly controlLog: ControlLog,
    private readonly policies: PolicyStore,
    private readonly catalog: FeatureCatalog,
    private readonly targets: TargetStore,
    private readonly ceilings: Ceilings,
    private readonly runner: FeatureRunner,
    private readonly steering: FeatureSteering,
    private readonly folders: BundleFolders,
    private readonly store: BundleStore,
    { notices }: Database,
  ) {
    this.#added = notices.topic('bundle added', (bundle) => {
      targets.forget(bundle.name);
      store.list([bundle]);
    });
    this.#removed = notices.topic('bundle removed', (name) => this.#unlist(name));
  }

  async add(bundle: StoredBundle, { idempotency, caller }: Write): Promise<void> {
    const { name } = bundle;
    await this.controlLog.write(idempotency, () => {
      this.#checkAddition(bundle);
      const { source } = this.store.placeOf(bundle);
      return {
        answer: null,
        events: [{ type: 'bundle.added', data: { feature: name, bundle: source, by: caller.name } }],
        store: async (transaction) => {
          await transaction.insert(bundleEntity, [bundle]);
          await transaction.delete(targetEntity, { feature: foldName(name) });
        },
        ...this.#added(bundle),
      };
    });
    await this.steering.settlingOf([name])(STATUS_WAIT_SECONDS);
    await this.controlLog.flush();
  }

  async remove(nameOrUrl: string, { idempotency, ifMatch, caller }: Write): Promise<void> {
    let releaseBrake: (() => void) | undefined;
    try {
      await this.controlLog.write(idempotency, () => {
        const { name } = this.catalog.require(nameOrUrl);
        checkIfMatch(ifMatch, this.targets.revisionOf(name), name);
        this.#checkRemoval(name);
        // A world's hold could otherwise start a download while this is being stored.
        releaseBrake = this.runner.update((machines) => machines.brake(name));
        return {
          answer: null,
          events: [{ type: 'bundle.removed', data: { feature: name, by: caller.name } }],
          store: async (transaction) => {
            await transaction.delete(bundleEntity, { name });
            await transaction.delete(targetEntity, { feature: foldName(name) });
          },
          ...this.#removed(name),
        };
      });
    } finally {
      if (releaseBrake) this.runner.update(releaseBrake);
    }
    await Promise.allSettled([this.#discarding]);
  }

  #unlist(name: string): void {
    const { folder } = this.store.placeOf(this.store.get(name));
    this.store.unlist(name);
    this.targets.forget(name);
    this.#discarding = this.folders.discard(folder);
    this.log.watch(this.#discarding, `deleting the files of ${name}`);
  }

  #checkAddition({ name, url }: StoredBundle): void {
    if (!allowsBundleFrom(this.policies.current.policy, new URL(url)))
      throw refusal('policy_denied', refuseOrigin(new URL(url)));
    const namesake = this.catalog.find(name);
    if (namesake) {
      const cure = namesake.bundle
        ? `To replace it, DELETE /v1/features/${namesake.name} first.`
        : 'Choose another name.';
      throw refusal(
        'already_exists',
        `There is already a feature ${namesake.name}, at ${namesake.url}. ${cure}`,
      );
    }
    const limit = this.config.limits.maxBundles;
    if (this.store.size >= limit)
      throw refusal(
        'too_large',
        `There are already ${limit} bundles (${flagOf('maxBundles')}). Remove one first.`,
      );
  }

  #checkRemoval(name: string): void {
    if (!this.catalog.require(name).bundle)
      throw refusal('not_a_bundle', `${name} is part of the project. Delete its folder and rescan.`);
    const { state, secured, isSettled } = this.runner.machines.status(name);
    if (isSettled && !isAbove(secured, 'StatusKnown') && !this.ceilings.suspensions.has(name)) return;
    throw refusal(
      'bundle_in_use',
      `${name} is ${state}, and can be removed only at rest below Installed. Release it, and whatever holds it, first.`,
      { state },
    );
  }
}
