import { existsSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { BoundAction, Observer, PolicyHook } from '../engine/features/hooks.js';
import type { DefinitionSet } from '../engine/kernel/definition-catalog.js';
import { errorOf, isError } from '../engine/kernel/findings.js';
import { NameMap } from '../engine/kernel/name-map.js';
import { compareNames, foldName } from '../engine/kernel/names.js';
import type { Owner } from '../engine/kernel/owner.js';
import { succeed, type Failure, type Result } from '../engine/kernel/result.js';
import type { Discovered } from '../engine/kernel/world-content.js';
import { listTags } from '../engine/tags/tag-listing.js';
import { STOCK_SECTIONS } from '../engine/world/stock.js';
import { readBundle, withBundles, type BundlePlace, type DiscoveredBundle } from './bundles/listing.js';
import { createImporter, type Importer } from './code/importer.js';
import type { CodeFile } from './code/loaded-code.js';
import { findCode } from './code/run-code.js';
import { ContentStore } from './content-store.js';
import { failureOf } from './diagnostics.js';
import { discover, type Discovery } from './discovery/discover.js';
import { isFolder, ProjectFolder, realPathOf } from './files/project-folder.js';
import { hashProject } from './project-hash.js';
import type {
  ContentLimits,
  DefinitionListing,
  Diagnostic,
  FeaturePlugin,
  SubsystemSettings,
  TagListing,
} from './types.js';

/** A project's folder, as features, tags, checked definitions and code. It never writes there. */
export class ContentLibrary {
  /** Absolute, with links resolved. */
  readonly root: string;
  readonly #lastProblems = new NameMap<readonly Diagnostic[]>();
  readonly #bundles = new NameMap<DiscoveredBundle>();
  /** The project's own features. The store's discovery has the bundles too. */
  #ofProject: Discovery;
  #queue: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly project: ProjectFolder,
    private readonly store: ContentStore,
    private readonly baseWarnings: readonly Diagnostic[],
  ) {
    this.root = project.root;
    this.#ofProject = store.discovery;
  }

  /** Discovers the features, imports the project's code and links base content. */
  static async open(
    root: string,
    limits: ContentLimits,
    importer: Importer = createImporter(limits.maxFileBytes),
  ): Promise<Result<ContentLibrary, Diagnostic[]>> {
    const realRoot = realPathOf(root);
    if (realRoot === undefined || !isFolder(realRoot)) {
      const message =
        realRoot === undefined ? 'There is no such folder.' : "This is a file. Name the project's folder.";
      return { ok: false, error: [{ ...errorOf('missing_project', message), file: root }] };
    }
    const project = new ProjectFolder(realRoot, limits);
    const discovery = await discover(project);
    if (!discovery.ok) return discovery;
    const store = new ContentStore(project, importer, discovery.value);
    const diagnostics = await store.loadBase();
    if (diagnostics.some(isError)) return { ok: false, error: [...discovery.value.warnings, ...diagnostics] };
    return succeed(new ContentLibrary(project, store, diagnostics));
  }

  /** Sorted by name. */
  get features(): readonly FeaturePlugin[] {
    return this.store.discovery.plugins;
  }

  get settings(): SubsystemSettings {
    return this.store.discovery.settings.subsystem;
  }

  /** Of the project itself. */
  get warnings(): readonly Diagnostic[] {
    return [...this.store.discovery.warnings, ...this.baseWarnings];
  }

  /** `Plugins`, whether or not it exists, and the additional plugin directories that do. */
  get pluginRoots(): readonly string[] {
    return this.store.discovery.settings.pluginRoots;
  }

  get policyHook(): PolicyHook | undefined {
    return this.store.code.policyHook;
  }

  /** The project's, then those of loaded features. */
  get observers(): readonly Observer[] {
    return this.store.code.observers;
  }

  get sections(): readonly string[] {
    return STOCK_SECTIONS.map(({ name }) => name);
  }

  /** Discovers again; definitions and code stay. With `keepList`, so does the set of feature names. */
  rescan(options: { keepList?: boolean } = {}): Promise<Result<void, Diagnostic[]>> {
    return this.#inTurn(async () => {
      const discovery = await discover(this.project, options.keepList ? this.#ofProject.features : undefined);
      if (!discovery.ok) return discovery;
      this.#ofProject = discovery.value;
      this.#combine();
      return succeed(undefined);
    });
  }

  /** Lists bundles beside the project's features, or reads them again. A rescan leaves them as they are. */
  putBundles(places: readonly BundlePlace[]): void {
    for (const place of places) this.#bundles.set(place.name, readBundle(this.project, place));
    this.#combine();
  }

  removeBundle(name: string): void {
    this.#bundles.delete(name);
    this.#combine();
  }

  mount(name: string): Promise<Result<void, Failure>> {
    const plugin = this.#find(name);
    return Promise.resolve(plugin.ok ? succeed(undefined) : plugin);
  }

  /** Reads the feature's definition files afresh. Its required dependencies must be registered. */
  register(name: string, options: { disallowedActions: readonly string[] }): Promise<Result<void, Failure>> {
    return this.#inTurn(() => {
      const plugin = this.#find(name);
      return plugin.ok
        ? this.#conclude(name, this.store.register(plugin.value, options.disallowedActions))
        : plugin;
    });
  }

  /** Imports the feature's code afresh, and links the entries that waited for code. */
  async load(name: string, options = { allowBundleCode: false }): Promise<Result<void, Failure>> {
    const bundle = this.#bundles.get(name)?.feature.plugin;
    if (bundle && !options.allowBundleCode && findCode(this.project, bundle.folder, () => undefined)) {
      const message = `The bundle ${name} has code, in Source/gameplay.js. If you trust it with the server, set allowBundleCode in the policy.`;
      return { ok: false, error: { code: 'policy_denied', message } };
    }
    const diagnostics = await this.store.load(name);
    if (diagnostics !== undefined) return this.#conclude(name, diagnostics);
    return {
      ok: false,
      error: { code: 'not_registered', message: `${name} is not registered, or was unloaded meanwhile.` },
    };
  }

  unload(name: string): void {
    this.store.unload(name);
  }

  unregister(name: string): void {
    this.store.unregister(name);
    this.#lastProblems.delete(name);
  }

  actionsOf(name: string): readonly BoundAction[] {
    return this.store.actionsOf(name);
  }

  /** From its tag files and, while it is registered, its definition files. */
  warningsOf(name: string): readonly Diagnostic[] {
    return [...(this.store.discovery.features.get(name)?.tagWarnings ?? []), ...this.store.warningsOf(name)];
  }

  /** What lies behind its `failure`, and behind its last `register` or `load` if that failed. */
  problemsOf(name: string): readonly Diagnostic[] {
    return [
      ...(this.store.discovery.features.get(name)?.errors ?? []),
      ...(this.#lastProblems.get(name) ?? []),
    ];
  }

  tags(): { items: TagListing[]; redirects: { from: string; to: string }[] } {
    const { names, redirects } = this.store.discovery;
    const items = listTags([names, this.store.catalog.names]);
    const declared = new NameMap(items.map(({ name }) => [name, name]));
    return {
      items,
      redirects: Array.from(redirects, ([from, to]) => ({ from, to: declared.get(to) ?? to })).sort(
        (first, second) => compareNames(first.from, second.from),
      ),
    };
  }

  definitions(section: string): DefinitionListing[] | undefined {
    const known = this.sections.find((name) => foldName(name) === foldName(section));
    return known === undefined ? undefined : this.store.catalog.list(known);
  }

  /** What an owner has in use now. Each part is the same object until it changes. */
  contentOf(owner: Owner): { definitions: DefinitionSet | undefined; code: CodeFile | undefined } {
    return { definitions: this.store.catalog.setOf(owner), code: this.store.code.fileOf(owner) };
  }

  /** The names that worlds need from outside definition files. */
  discoveredNames(): Omit<Discovered, 'dependencies'> {
    const { names, redirects } = this.store.discovery;
    return { declarations: names.all(), redirects: [...redirects] };
  }

  /** Of the project's files as they are now, and the tags of the last scan. Bundles do not count. */
  hash(): string {
    const tags = this.#ofProject.names.all().map(({ name }) => name);
    return hashProject(this.project, this.pluginRoots, tags);
  }

  #combine(): void {
    this.store.discovery = withBundles(this.project, this.#ofProject, this.#bundles.values());
  }

  #find(name: string): Result<FeaturePlugin, Failure> {
    const feature = this.store.discovery.features.get(name);
    if (feature !== undefined && existsSync(feature.descriptorPath)) return succeed(feature.plugin);
    const subject = feature === undefined ? name : this.project.nameOf(feature.descriptorPath);
    return {
      ok: false,
      error: { code: 'plugin_missing', message: `${subject}: The plugin is no longer there.` },
    };
  }

  #conclude(name: string, diagnostics: readonly Diagnostic[]): Result<void, Failure> {
    const hasFailed = diagnostics.some(isError);
    this.#lastProblems.set(name, hasFailed ? diagnostics : []);
    return hasFailed ? { ok: false, error: failureOf(diagnostics) } : succeed(undefined);
  }

  /** One at a time and each in a turn of its own, so that a thousand at once do not stall the server. */
  #inTurn<Value>(work: () => Value | Promise<Value>): Promise<Value> {
    const result = this.#queue.then(() => nextTurn()).then(work);
    this.#queue = result.catch(() => undefined);
    return result;
  }
}
