import { Injectable } from '@nestjs/common';
import { ContentLibrary } from '../../content/library.js';
import { FeatureGraph } from '../../engine/features/graph.js';
import { decideDenials } from '../../engine/features/policy.js';
import type { DestinationState } from '../../engine/features/states.js';
import { NameMap } from '../../engine/kernel/name-map.js';
import { PolicyStore } from '../policies/policy-store.js';
import { FeatureCatalog } from './feature-catalog.js';

/** How high each feature may go, whatever its target and holders. */
@Injectable()
export class Ceilings {
  #denials = new NameMap<string>();
  /** Features that are being taken down because their files have changed or gone. */
  suspensions: ReadonlyMap<string, DestinationState> = new Map();

  constructor(
    private readonly library: ContentLibrary,
    private readonly policies: PolicyStore,
    private readonly catalog: FeatureCatalog,
  ) {}

  denialOf(feature: string): string | undefined {
    return this.#denials.get(feature);
  }

  of(feature: string): DestinationState {
    return this.suspensions.get(feature) ?? (this.#denials.has(feature) ? 'Installed' : 'Active');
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
    return features.filter((name) => denials.has(name));
  }

  /** Applies the policy to every feature. Returns those that it now treats differently. */
  judge(): string[] {
    const { plugins, graph } = this.catalog;
    const before = this.#denials;
    this.#denials = decideDenials(
      plugins.map((plugin) => ({
        name: plugin.name,
        url: plugin.url,
        metadata: this.catalog.metadataOf(plugin),
      })),
      graph,
      {
        rules: this.policies.current.policy.rules,
        hook: this.library.policyHook,
        disabledPlugins: this.library.settings.disabledPlugins,
      },
    );
    return graph.order.filter((name) => before.has(name) !== this.#denials.has(name));
  }
}
