import { Injectable } from '@nestjs/common';
import { ContentLibrary } from '../../content/library.js';
import type { BoundAction } from '../../engine/features/hooks.js';
import type { WorkingState } from '../../engine/features/transitions.js';
import type { Failure } from '../../engine/kernel/result.js';
import { PolicyStore } from '../policies/policy-store.js';
import { Convoy } from './convoy.js';
import { FeatureCatalog } from './feature-catalog.js';
import { Hooks } from './hooks.js';
import { Pausers } from './pausers.js';

type Outcome = Promise<Failure | undefined | void>;

/** The steps that only a bundle has work for. */
export interface BundleWork {
  download(feature: string): Outcome;
  uninstall(feature: string): Outcome;
}

interface LoadedActions {
  readonly all: readonly BoundAction[];
  /** Those whose types came with code. They register when the feature loads, and unregister when it unloads. */
  readonly late: readonly BoundAction[];
}

/** The real work of each state. A step that fails undoes its own part, so backing out finds nothing to do. */
@Injectable()
export class FeatureWork {
  readonly #registered = new Map<string, readonly BoundAction[]>();
  readonly #loaded = new Map<string, LoadedActions>();
  readonly #registrations = new Convoy();
  #bundleWork: BundleWork | undefined;

  readonly #steps: Record<WorkingState, (feature: string) => Outcome> = {
    CheckingStatus: (feature) => this.#checkStatus(feature),
    Downloading: async (feature) => this.#bundleWork?.download(feature),
    Mounting: (feature) => this.#mount(feature),
    Registering: (feature) => this.#register(feature),
    Loading: (feature) => this.#load(feature),
    Activating: (feature) => this.#activate(feature),
    Active: (feature) => this.#confirmActive(feature),
    Deactivating: (feature) => this.#deactivate(feature),
    Unloading: (feature) => this.#unload(feature),
    Unregistering: (feature) => this.#unregister(feature),
    Releasing: (feature) => this.hooks.announce('releasing', feature),
    Terminal: (feature) => this.#terminate(feature),
    Uninstalling: async (feature) => this.#bundleWork?.uninstall(feature),
  };

  constructor(
    private readonly library: ContentLibrary,
    private readonly policies: PolicyStore,
    private readonly catalog: FeatureCatalog,
    private readonly pausers: Pausers,
    private readonly hooks: Hooks,
  ) {}

  useForBundles(work: BundleWork): void {
    this.#bundleWork = work;
  }

  get featuresInUse(): string[] {
    return [...this.#registered.keys()];
  }

  /** How much of a feature's content this process has in use. */
  contentOf(feature: string): 'Installed' | 'Registered' | 'Loaded' {
    if (this.#loaded.has(feature)) return 'Loaded';
    return this.#registered.has(feature) ? 'Registered' : 'Installed';
  }

  async perform(state: WorkingState, feature: string): Promise<Failure | undefined> {
    return (await this.#steps[state](feature)) ?? undefined;
  }

  async #checkStatus(feature: string): Outcome {
    await this.hooks.announce('checking-status', feature);
    return this.catalog.checkStatus(feature);
  }

  async #mount(feature: string): Outcome {
    await this.hooks.announce('pre-mounting', feature);
    const mounted = await this.library.mount(feature);
    return mounted.ok ? this.hooks.announce('post-mounting', feature) : mounted.error;
  }

  async #register(feature: string): Outcome {
    const registered = await this.#registrations.join(
      this.library.register(feature, this.policies.current.policy),
    );
    if (!registered.ok) return registered.error;
    await this.hooks.announce('registering', feature);
    const actions = this.library.actionsOf(feature);
    const failure = await this.hooks.runUp(feature, actions, 'onRegistering', 'onUnregistering');
    if (failure) this.library.unregister(feature);
    else this.#registered.set(feature, actions);
    return failure;
  }

  async #load(feature: string): Outcome {
    const loaded = await this.library.load(feature, this.policies.current.policy);
    if (!loaded.ok) return loaded.error;
    await this.hooks.announce('loading', feature);
    const all = this.library.actionsOf(feature);
    const late = all.filter((_, index) => !this.#registered.get(feature)?.[index]?.hooks);
    let failure = await this.hooks.runUp(feature, late, 'onRegistering', 'onUnregistering');
    if (!failure) {
      failure = await this.hooks.runUp(feature, all, 'onLoading', 'onUnloading');
      if (failure) await this.hooks.runDown(feature, late, 'onUnregistering');
    }
    if (failure) this.library.unload(feature);
    else this.#loaded.set(feature, { all, late });
    return failure;
  }

  async #activate(feature: string): Outcome {
    await this.hooks.announce('activating', feature);
    return this.hooks.runUp(feature, this.#actionsOf(feature), 'onActivating', 'onDeactivating');
  }

  async #confirmActive(feature: string): Outcome {
    await this.hooks.announce('activated', feature);
    const failure = await this.hooks.runUp(feature, this.#actionsOf(feature), 'onActivated');
    if (failure) await this.hooks.runDown(feature, this.#actionsOf(feature), 'onDeactivating');
    return failure;
  }

  async #deactivate(feature: string): Outcome {
    const announcing = this.hooks.announce('deactivating', feature);
    this.pausers.startCounting(feature);
    await announcing;
    await this.pausers.waitOut(feature);
    await this.hooks.runDown(feature, this.#actionsOf(feature), 'onDeactivating');
    // An action may have paused in its turn.
    await this.pausers.waitOut(feature);
    this.pausers.of(feature).stopCounting();
  }

  async #unload(feature: string): Outcome {
    await this.hooks.announce('unloading', feature);
    await this.hooks.runDown(feature, this.#actionsOf(feature), 'onUnloading');
    await this.hooks.runDown(feature, this.#loaded.get(feature)?.late ?? [], 'onUnregistering');
    this.#loaded.delete(feature);
    this.library.unload(feature);
  }

  async #unregister(feature: string): Outcome {
    await this.hooks.announce('unregistering', feature);
    await this.hooks.runDown(feature, this.#registered.get(feature) ?? [], 'onUnregistering');
    this.#registered.delete(feature);
    this.library.unregister(feature);
  }

  #terminate(feature: string): Outcome {
    this.catalog.forgetScan(feature);
    return this.hooks.announce('terminating', feature);
  }

  #actionsOf(feature: string): readonly BoundAction[] {
    return this.#loaded.get(feature)?.all ?? [];
  }
}
