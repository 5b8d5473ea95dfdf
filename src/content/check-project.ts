import type { Dependency } from '../engine/features/dependency.js';
import type { BuiltInState } from '../engine/features/states.js';
import { errorOf, isError } from '../engine/kernel/findings.js';
import { NameMap } from '../engine/kernel/name-map.js';
import { groupInDependencyOrder } from './discovery/dependency-graph.js';
import { ContentLibrary } from './library.js';
import type { ContentLimits, Diagnostic, FeaturePlugin, TagListing } from './types.js';

export interface FeatureReport {
  readonly name: string;
  readonly ok: boolean;
  readonly url: string;
  readonly friendlyName: string;
  readonly initialState: BuiltInState;
  readonly enabled: boolean;
  readonly dependencies: readonly Dependency[];
  readonly externalPlugins: readonly string[];
  readonly actions: readonly object[];
}

export interface ProjectReport {
  readonly ok: boolean;
  readonly features: readonly FeatureReport[];
  readonly tags: readonly TagListing[];
  /** Those of a feature carry its name. */
  readonly diagnostics: readonly (Diagnostic & { readonly feature?: string })[];
}

/** Registers and loads every feature, whatever its initial state. No hook or observer is called. */
export async function checkProject(directory: string, limits: ContentLimits): Promise<ProjectReport> {
  const opened = await ContentLibrary.open(directory, limits);
  if (!opened.ok) return { ok: false, features: [], tags: [], diagnostics: opened.error };
  const library = opened.value;
  const results = new NameMap<Diagnostic[]>();
  for (const plugin of groupInDependencyOrder(library.features).flat()) {
    results.set(plugin.name, await checkFeature(library, plugin, results));
  }
  const features = library.features.map((plugin): FeatureReport => {
    const { name, url, friendlyName, initialState, enabled, dependencies, externalPlugins } = plugin;
    const ok = !results.get(name)?.some(isError);
    const actions = library.actionsOf(name).map(({ type, params }) => ({ type, ...params }));
    return { name, ok, url, friendlyName, initialState, enabled, dependencies, externalPlugins, actions };
  });
  return {
    ok: features.every(({ ok }) => ok),
    features,
    tags: library.tags().items.filter(({ explicit }) => explicit),
    diagnostics: [
      ...library.warnings,
      ...features.flatMap(({ name }) =>
        (results.get(name) ?? []).map((each) => ({ ...each, feature: name })),
      ),
    ],
  };
}

/** Registers and loads one feature. `results` are those of the features before it. */
export async function checkFeature(
  library: ContentLibrary,
  { name, url, warnings, dependencies, failure }: FeaturePlugin,
  results: NameMap<Diagnostic[]>,
  onRegistered?: () => void,
): Promise<Diagnostic[]> {
  const file = url.replace(/^file:/, '');
  const registered = await library.register(name, { disallowedActions: [] });
  onRegistered?.();
  const outcome = registered.ok ? await library.load(name) : registered;
  const problems = [...library.problemsOf(name)];
  if (!outcome.ok && problems.length === 0)
    problems.push({ ...errorOf(outcome.error.code, outcome.error.message), file });
  const broken = dependencies.filter((each) => !each.optional && results.get(each.name)?.some(isError));
  if (broken.length > 0 && failure === undefined) {
    const message = `It needs ${broken.map((each) => each.name).join(', ')}, whose errors come first.`;
    problems.unshift({ ...errorOf('dependency_failed', message), file });
  }
  return [...warnings, ...library.warningsOf(name), ...problems];
}
