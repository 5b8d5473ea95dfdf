import { ACTIONS } from '../engine/actions/action-type.js';
import type { BoundAction } from '../engine/features/hooks.js';
import { DefinitionCatalog } from '../engine/kernel/definition-catalog.js';
import { isError } from '../engine/kernel/findings.js';
import type { TypedEntry } from '../engine/kernel/markers.js';
import { NameMap } from '../engine/kernel/name-map.js';
import { foldName } from '../engine/kernel/names.js';
import type { Owner } from '../engine/kernel/owner.js';
import { TAGS } from '../engine/tags/tag-name.js';
import type { Importer } from './code/importer.js';
import { LoadedCode } from './code/loaded-code.js';
import { findCode, runCode } from './code/run-code.js';
import { DefinitionFiles, hasErrors, type LinkedFiles } from './definition-files.js';
import { allDependencies, type GraphNode } from './discovery/dependency-graph.js';
import type { Discovery } from './discovery/discover.js';
import type { ProjectFolder } from './files/project-folder.js';
import type { Diagnostic, FeaturePlugin } from './types.js';

interface Registration {
  readonly plugin: FeaturePlugin;
  readonly hasCode: boolean;
  readonly linked: LinkedFiles;
  /** Kept only while there are entries that wait for code. */
  readonly files?: DefinitionFiles;
  /** The definitions with those entries linked, while the feature is loaded. */
  relinked?: LinkedFiles;
  /** Rises with each unload, so that an import which it overtook adds nothing. */
  unloads: number;
}

interface LinkOptions {
  /** Given before Loading: whether the feature has code of its own. */
  readonly hasCode?: boolean;
  readonly disallowedActions?: readonly string[];
}

/** Holds the definitions and code that are in use. Each step returns its diagnostics; an error adds nothing. */
export class ContentStore {
  readonly catalog = new DefinitionCatalog();
  readonly code = new LoadedCode();
  readonly #registrations = new NameMap<Registration>();

  constructor(
    private readonly project: ProjectFolder,
    private readonly importer: Importer,
    public discovery: Discovery,
  ) {}

  async loadBase(): Promise<Diagnostic[]> {
    const { project } = this;
    const codeErrors = await this.#addCode(project.root, null, () => true);
    // When the code is broken its types are missing, which is no fault of the files that use them.
    const linked = this.#link(new DefinitionFiles(project, project.root, null), undefined, {
      hasCode: codeErrors.length > 0,
    });
    this.catalog.put(linked.set);
    return [...codeErrors, ...linked.diagnostics];
  }

  register(plugin: FeaturePlugin, disallowedActions: readonly string[]): Diagnostic[] {
    this.unregister(plugin.name);
    const hasCode = findCode(this.project, plugin.folder, () => undefined) !== undefined;
    const files = new DefinitionFiles(this.project, plugin.folder, plugin.name);
    const linked = this.#link(files, plugin, { hasCode, disallowedActions });
    if (hasErrors(linked)) return linked.diagnostics;
    this.catalog.put(linked.set);
    this.#registrations.set(plugin.name, {
      plugin,
      hasCode,
      linked,
      unloads: 0,
      ...(linked.hasDeferred && { files }),
    });
    return linked.diagnostics;
  }

  /** Undefined when the feature is not registered, or was unloaded before its code had arrived. */
  async load(name: string): Promise<Diagnostic[] | undefined> {
    const registration = this.#registrations.get(name);
    if (registration === undefined) return undefined;
    this.unload(name);
    const { plugin, files, unloads } = registration;
    const isWanted = (): boolean => registration.unloads === unloads;
    const codeErrors = await this.#addCode(plugin.folder, plugin.name, isWanted);
    if (!isWanted()) return undefined;
    if (codeErrors.length > 0 || files === undefined) return codeErrors;
    const linked = this.#link(files, plugin, {});
    if (hasErrors(linked)) {
      this.unload(name);
      return linked.diagnostics.filter(isError);
    }
    this.catalog.put(linked.set);
    registration.relinked = linked;
    return [];
  }

  unload(name: string): void {
    const registration = this.#registrations.get(name);
    if (registration === undefined) return;
    registration.unloads += 1;
    this.code.remove(name);
    if (registration.relinked !== undefined) this.catalog.put(registration.linked.set);
    registration.relinked = undefined;
  }

  unregister(name: string): void {
    this.unload(name);
    this.catalog.remove(name);
    this.#registrations.delete(name);
  }

  warningsOf(name: string): readonly Diagnostic[] {
    const registration = this.#registrations.get(name);
    return (registration?.relinked ?? registration?.linked)?.diagnostics ?? [];
  }

  actionsOf(name: string): BoundAction[] {
    const isRelinked = this.#registrations.get(name)?.relinked !== undefined;
    return (this.catalog.setOf(name)?.sections.get(ACTIONS) ?? []).map(({ definition }) => {
      const { type, ...params } = definition as TypedEntry;
      const found = this.code.types.find(ACTIONS, type);
      const isLinked = found !== undefined && (found.owner === null || isRelinked);
      return isLinked ? { type, params, hooks: found.type.hooks ?? {} } : { type, params };
    });
  }

  async #addCode(folder: string, owner: Owner, isWanted: () => boolean): Promise<Diagnostic[]> {
    const errors: Diagnostic[] = [];
    const path = findCode(this.project, folder, (error) => errors.push(error));
    if (path === undefined || errors.length > 0) return errors;
    const additions = await runCode(this.project, this.importer, path, owner);
    if (!additions.ok) return [additions.error];
    const problem = isWanted() ? this.code.add(owner, path, additions.value) : undefined;
    return problem === undefined ? [] : [{ ...problem, file: this.project.nameOf(path) }];
  }

  #link(files: DefinitionFiles, plugin: FeaturePlugin | undefined, options: LinkOptions): LinkedFiles {
    const { names, redirects } = this.discovery;
    const disallowed = new Set(options.disallowedActions?.map(foldName));
    // Most features never ask, and walking a long chain for each of them would be quadratic.
    let found: NameMap<GraphNode> | undefined;
    const dependencies = (): NameMap<GraphNode> =>
      (found ??= plugin ? allDependencies(plugin, (name) => this.#pluginNamed(name)) : new NameMap());
    let awaitsCode = options.hasCode === false ? undefined : options.hasCode === true;
    return files.link({
      owner: plugin?.name ?? null,
      catalog: this.catalog,
      discovered: names,
      types: this.code.types,
      dependsOn: (feature) => dependencies().has(feature),
      redirect: (section, name) => (section === TAGS ? (redirects.get(name) ?? name) : name),
      awaitsCode: () =>
        (awaitsCode ??= dependencies()
          .names()
          .some((name) => this.#registrations.get(name)?.hasCode)),
      isDisallowed: (kind, type) => kind === ACTIONS && disallowed.has(foldName(type)),
    });
  }

  #pluginNamed(name: string): FeaturePlugin | undefined {
    return this.#registrations.get(name)?.plugin ?? this.discovery.features.get(name)?.plugin;
  }
}
