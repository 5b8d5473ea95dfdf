import { Injectable } from '@nestjs/common';
import { LoopBreaker, LoopError } from '../../content/code/loop-breaker.js';
import { ContentLibrary } from '../../content/library.js';
import { FeatureGraph } from '../../engine/features/graph.js';
import type { PolicyHook } from '../../engine/features/hooks.js';
import { decideDenials, spreadDenials } from '../../engine/features/policy.js';
import type { DestinationState } from '../../engine/features/states.js';
import { NameMap } from '../../engine/kernel/name-map.js';
import type { KillSwitch } from '../../protocol/features.js';
import { Config } from '../platform/config.js';
import { PolicyStore } from '../policies/policy-store.js';
import { FeatureCatalog } from './feature-catalog.js';
import { KillSignals } from './kill-signals.js';
import { KillSwitchStore } from './kill-switch-store.js';

/** How high each feature may go, whatever its target and holders. */
@Injectable()
export class Ceilings {
  #denials = new NameMap<string>();
  #killed = new NameMap<string>();
  /** The denied features that agents must unload too. */
  #unloaded = new NameMap<string>();
  /** Features that are being taken down because their files have changed or gone. */
  suspensions: ReadonlyMap<string, DestinationState> = new Map();

  constructor(
    private readonly config: Config,
    private readonly library: ContentLibrary,
    private readonly policies: PolicyStore,
    private readonly catalog: FeatureCatalog,
    private readonly killSwitches: KillSwitchStore,
    private readonly signals: KillSignals,
  ) {}

  denialOf(feature: string): string | undefined {
    return this.#denials.get(feature);
  }

  of(feature: string): DestinationState {
    return this.suspensions.get(feature) ?? (this.#denials.has(feature) ? 'Installed' : 'Active');
  }

  /** By its own kill switch, or that of a feature that it needs. */
  isKilled(feature: string): boolean {
    return this.#killed.has(feature);
  }

  /** A kill switch stops at Loaded, since unloading content under a running match can crash it. */
  forAgents(feature: string): DestinationState {
    if (this.#unloaded.has(feature)) return 'Installed';
    return this.#killed.has(feature) ? 'Loaded' : 'Active';
  }

  /** Judges features whose plugins are gone, which leaves only their names to go by. */
  deniedByName(features: readonly string[]): string[] {
    if (features.length === 0) return [];
    const denials = decideDenials(
      features.map((name) => ({ name, url: '', metadata: {} })),
      new FeatureGraph([]),
      {
        rules: this.policies.current.policy.rules,
        hook: undefined,
        disabledPlugins: this.library.settings.disabledPlugins,
      },
    );
    return features.filter((name) => denials.has(name) || this.killSwitches.of(name));
  }

  /** Applies kill switches and the policy to every feature. Returns those that are now treated differently. */
  judge(): string[] {
    const { graph } = this.catalog;
    const before = this.#denials;
    const byPolicy = this.#askPolicy();
    const killedWhere = (test: (killSwitch: KillSwitch) => boolean): NameMap<string> => {
      const reasons = graph.order.flatMap((name): [string, string][] => {
        const killSwitch = this.killSwitches.of(name);
        return killSwitch && test(killSwitch) ? [[name, `its kill switch is on: ${killSwitch.reason}`]] : [];
      });
      return spreadDenials(new NameMap(reasons), graph);
    };
    this.#killed = killedWhere(() => true);
    this.#unloaded = new NameMap([...byPolicy, ...killedWhere(({ unload }) => unload)]);
    this.#denials = new NameMap([...byPolicy, ...this.#killed]);
    this.signals.follow(this.#killed);
    return graph.order.filter((name) => before.has(name) !== this.#denials.has(name));
  }

  /** One limit for all the features. A hook that spins counts as one that throws for each. */
  #askPolicy(): ReturnType<typeof decideDenials> {
    const { plugins, graph } = this.catalog;
    const { policyHook, settings } = this.library;
    const subjects = plugins.map((plugin) => ({
      name: plugin.name,
      url: plugin.url,
      metadata: this.catalog.metadataOf(plugin),
    }));
    const { rules } = this.policies.current.policy;
    const decide = (hook: PolicyHook | undefined): ReturnType<typeof decideDenials> =>
      decideDenials(subjects, graph, { rules, hook, disabledPlugins: settings.disabledPlugins });
    if (!policyHook) return decide(undefined);
    try {
      return new LoopBreaker(this.config.limits.hookTimeoutSeconds).run(() => decide(policyHook));
    } catch (thrown) {
      if (!(thrown instanceof LoopError)) throw thrown;
      return decide(() => {
        throw thrown;
      });
    }
  }
}
