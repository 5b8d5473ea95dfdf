import { Injectable } from '@nestjs/common';
import { failureOf } from '../../content/diagnostics.js';
import { resolveReferences } from '../../content/discovery/descriptor.js';
import { ContentLibrary } from '../../content/library.js';
import type { FeaturePlugin } from '../../content/types.js';
import { FeatureGraph } from '../../engine/features/graph.js';
import { NameMap } from '../../engine/kernel/name-map.js';
import { compareNames, didYouMean, foldName } from '../../engine/kernel/names.js';
import type { Failure } from '../../engine/kernel/result.js';
import { Emitter } from '../../engine/kernel/emitter.js';
import { refusal } from '../platform/errors.js';
import { PolicyStore } from '../policies/policy-store.js';

/** The features that are listed, and how they depend on each other. */
@Injectable()
export class FeatureCatalog {
  readonly changed = new Emitter();
  #plugins: readonly FeaturePlugin[] = [];
  #byName = new NameMap<FeaturePlugin>();
  #byUrl = new NameMap<FeaturePlugin>();
  #graph = new FeatureGraph([]);
  /** Those that a scan has only just found, so that their first status check need not read again. */
  #justScanned = new Set<string>();
  #rereading: ReturnType<ContentLibrary['rescan']> | undefined;

  constructor(
    private readonly library: ContentLibrary,
    private readonly policies: PolicyStore,
  ) {
    this.adoptScan();
  }

  /** Sorted by name. */
  get plugins(): readonly FeaturePlugin[] {
    return this.#plugins;
  }

  get graph(): FeatureGraph {
    return this.#graph;
  }

  find(nameOrUrl: string): FeaturePlugin | undefined {
    return this.#byName.get(nameOrUrl) ?? this.#byUrl.get(nameOrUrl);
  }

  require(nameOrUrl: string): FeaturePlugin {
    const plugin = this.find(nameOrUrl);
    if (plugin) return plugin;
    const hint = didYouMean(nameOrUrl, this.#byName.names()) || ' GET /v1/features lists them.';
    throw refusal('not_found', `There is no feature "${nameOrUrl}".${hint}`);
  }

  metadataOf({ fields }: FeaturePlugin): Record<string, unknown> {
    const keys = [
      ...this.library.settings.additionalPluginMetadataKeys,
      ...this.policies.current.policy.additionalPluginMetadataKeys,
    ];
    const present = keys.filter((key) => fields.has(foldName(key)));
    if (present.length === 0) return {};
    return Object.fromEntries(new NameMap(present.map((key) => [key, fields.get(foldName(key))])));
  }

  /** Lists what the library's last scan found. Features that leave must be at rest. */
  adoptScan(): void {
    const { features } = this.library;
    this.#justScanned = new Set(features.map(({ name }) => name).filter((name) => !this.#byName.has(name)));
    this.#list(features, graphOf(features));
  }

  /** Lists these bundles as the library has them, unlists those that it lacks, and leaves other descriptors as they are. */
  adoptBundles(names: readonly string[]): Failure | undefined {
    const listed = new NameMap(this.#byName);
    const wanted = new Set(names);
    for (const name of names) listed.delete(name);
    for (const plugin of this.library.features)
      if (plugin.bundle && wanted.has(plugin.name)) listed.set(plugin.name, plugin);
    const plugins = listed
      .values()
      .map((plugin) => ({ ...plugin, ...resolveReferences(plugin.references, listed) }))
      .sort((first, second) => compareNames(first.name, second.name));
    return this.#listUnlessStale(plugins, names.join(', '));
  }

  /** Makes the next status check read the descriptor from disk. */
  forgetScan(name: string): void {
    this.#justScanned.delete(name);
  }

  /** Reads one feature's descriptor, and leaves the others as they are listed. */
  async checkStatus(name: string): Promise<Failure | undefined> {
    if (this.#justScanned.delete(name) || this.find(name)?.bundle) return this.find(name)?.failure;
    this.#rereading ??= this.library.rescan({ keepList: true }).finally(() => (this.#rereading = undefined));
    const scan = await this.#rereading;
    if (!scan.ok) return failureOf(scan.error);

    const fresh = this.library.features.find((plugin) => plugin.name === name);
    if (!fresh) return { code: 'plugin_missing', message: `${name} is no longer in the project.` };
    const plugins = this.#plugins.map((plugin) => (plugin.name === name ? fresh : plugin));
    return this.#listUnlessStale(plugins, name) ?? fresh.failure;
  }

  /** The library has broken its own cycles, so one that is left comes of mixing old descriptors with new. */
  #listUnlessStale(plugins: readonly FeaturePlugin[], name: string): Failure | undefined {
    let graph: FeatureGraph;
    try {
      graph = graphOf(plugins);
    } catch {
      return {
        code: 'rescan_needed',
        message: `Other descriptors changed along with that of ${name}. POST /v1/project/rescan reads them all.`,
      };
    }
    this.#list(plugins, graph);
    return undefined;
  }

  #list(plugins: readonly FeaturePlugin[], graph: FeatureGraph): void {
    this.#plugins = plugins;
    this.#graph = graph;
    this.#byName = new NameMap(plugins.map((plugin) => [plugin.name, plugin]));
    this.#byUrl = new NameMap(plugins.map((plugin) => [plugin.url, plugin]));
    this.changed.emit();
  }
}

/** A failed descriptor holds nothing, which is also what breaks a cycle. */
function graphOf(plugins: readonly FeaturePlugin[]): FeatureGraph {
  return new FeatureGraph(
    plugins.map(({ name, dependencies, failure, bundle }) => ({
      name,
      dependencies: failure ? [] : dependencies,
      isBundle: bundle !== undefined,
    })),
  );
}
