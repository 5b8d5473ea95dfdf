import { FeatureGraph } from '../engine/features/graph.js';
import type { DefinitionSet } from '../engine/kernel/definition-catalog.js';
import { isError } from '../engine/kernel/findings.js';
import { NameMap } from '../engine/kernel/name-map.js';
import type { Owner } from '../engine/kernel/owner.js';
import { succeed, type Result } from '../engine/kernel/result.js';
import type { LoadedOwner, LoadedProject } from '../engine/world/loaded-project.js';
import { checkFeature } from './check-project.js';
import { hashCode } from './code/hash-code.js';
import { createImporter } from './code/importer.js';
import { runCode } from './code/run-code.js';
import { groupInDependencyOrder } from './discovery/dependency-graph.js';
import { ProjectFolder } from './files/project-folder.js';
import { ContentLibrary } from './library.js';
import type { ContentLimits, Diagnostic } from './types.js';

export interface ProjectOnDisk extends LoadedProject {
  /** Of the features that loaded. */
  readonly graph: FeatureGraph;
  readonly initiallyActive: readonly string[];
  /** Of the features that did not. */
  readonly errors: readonly Diagnostic[];
}

/** Loads every feature, for worlds that run with no server. No hook or observer is called. */
export async function loadProject(
  directory: string,
  limits: ContentLimits,
): Promise<Result<ProjectOnDisk, Diagnostic[]>> {
  const importer = createImporter(limits.maxFileBytes);
  const opened = await ContentLibrary.open(directory, limits, importer);
  if (!opened.ok) return opened;
  const library = opened.value;
  const folder = new ProjectFolder(library.root, limits);

  const results = new NameMap<Diagnostic[]>();
  const registered = new Map<Owner, DefinitionSet | undefined>();
  for (const plugin of groupInDependencyOrder(library.features).flat()) {
    const { name } = plugin;
    const keep = (): void => void registered.set(name, library.contentOf(name).definitions);
    results.set(name, (await checkFeature(library, plugin, results, keep)).filter(isError));
  }
  const sound = library.features.filter(({ name }) => results.get(name)?.length === 0);

  const owners: LoadedOwner[] = [];
  for (const owner of [null, ...sound.map(({ name }) => name)]) {
    const { definitions, code: file } = library.contentOf(owner);
    if (!definitions) continue;
    // As on a worker thread, worlds get an import of their own.
    const additions = file && (await runCode(folder, importer, file.path, owner));
    if (additions && !additions.ok) return { ok: false, error: [additions.error] };
    const code = file && additions && { hash: hashCode(folder, file.path), types: additions.value.types };
    owners.push({ owner, definitions, registered: registered.get(owner) ?? definitions, code });
  }
  const dependencies = library.features.map(
    (plugin) => [plugin.name, plugin.dependencies.map(({ name }) => name)] as const,
  );
  return succeed({
    discovered: { ...library.discoveredNames(), dependencies },
    owners,
    graph: new FeatureGraph(sound),
    initiallyActive: sound
      .filter(({ enabled, initialState }) => enabled && initialState === 'Active')
      .map(({ name }) => name),
    errors: results.values().flat(),
  });
}
