import { setImmediate as nextTurn } from 'node:timers/promises';
import { FEATURES } from '../../engine/actions/experiences.js';
import { isError, quote, warningOf } from '../../engine/kernel/findings.js';
import { NameIndex } from '../../engine/kernel/name-index.js';
import { NameMap } from '../../engine/kernel/name-map.js';
import { compareNames } from '../../engine/kernel/names.js';
import { succeed, type Result } from '../../engine/kernel/result.js';
import { declareTag } from '../../engine/tags/tag-name.js';
import { resolveRedirects } from '../../engine/tags/tag-redirects.js';
import { STOCK_NAMES } from '../../engine/world/stock.js';
import { bounded, type Report } from '../diagnostics.js';
import type { ProjectFolder } from '../files/project-folder.js';
import type { Diagnostic, FeaturePlugin } from '../types.js';
import { findPlugins, type FoundPlugin } from './find-plugins.js';
import { readProjectSettings, warnOfNearMisses, type ProjectSettings } from './project-settings.js';
import {
  failDuplicate,
  failLoops,
  failVanished,
  readFeature,
  type DiscoveredFeature,
} from './read-features.js';
import { TagFiles, type FoundTags } from './tag-files.js';

/** All that is known of a project without opening a definition file. */
export interface Discovery {
  readonly settings: ProjectSettings;
  readonly features: NameMap<DiscoveredFeature>;
  /** Sorted by name. */
  readonly plugins: readonly FeaturePlugin[];
  /** Features, stock names, and the tags of ini and C++ files. */
  readonly names: NameIndex;
  readonly redirects: NameMap<string>;
  /** What `names` and `redirects` were made from. */
  readonly tagFiles: FoundTags;
  readonly warnings: readonly Diagnostic[];
}

/** With `keep`, the result lists exactly those features, whatever has been added or removed. */
export async function discover(
  project: ProjectFolder,
  keep?: NameMap<DiscoveredFeature>,
): Promise<Result<Discovery, Diagnostic[]>> {
  const diagnostics: Diagnostic[] = [];
  const report: Report = (diagnostic) => diagnostics.push(diagnostic);
  const entries = project.list(project.root, report);
  const settings = readProjectSettings(project, entries, report);
  if (diagnostics.some(isError)) return { ok: false, error: bounded(diagnostics) };

  // One folder that cannot be read must not take the other features with it.
  const found = findPlugins(project, settings.pluginRoots, (each) =>
    report({ ...each, severity: 'warning' }),
  );
  warnOfNearMisses(
    settings,
    found.map(({ name }) => name),
    report,
  );
  const namesakes = groupFeatures(
    found.filter(({ name, isFeature }) => isFeature && (keep?.has(name) ?? true)),
  );
  const vanished = (keep?.values() ?? []).filter(({ plugin }) => !namesakes.has(plugin.name));
  const listed = new NameMap<unknown>([
    ...namesakes,
    ...vanished.map(({ plugin }) => [plugin.name, plugin] as const),
  ]);

  const tagFiles = new TagFiles(project);
  tagFiles.read(entries, report);
  const features = vanished.map((feature) => failVanished(project, feature));
  for (const plugin of found) {
    await nextTurn();
    if (!plugin.isFeature) tagFiles.read(plugin.entries, report);
    const group = namesakes.get(plugin.name);
    if (group?.[0] !== plugin) continue;
    const tagWarnings: Diagnostic[] = [];
    for (const each of group) tagFiles.read(each.entries, (warning) => tagWarnings.push(warning));
    const feature = readFeature(plugin, tagWarnings, {
      project,
      features: listed,
      enabled: settings.enabled,
    });
    features.push(group.length === 1 ? feature : failDuplicate(project, feature, group.slice(1)));
  }

  const checked = failLoops(project, features).sort((first, second) =>
    compareNames(first.plugin.name, second.plugin.name),
  );
  const { targets, looping } = resolveRedirects(tagFiles.redirects);
  for (const { from, file, line } of looping) {
    report({
      ...warningOf('redirect_loop', `The redirect of ${quote(from)} is skipped: it leads into a loop.`),
      file,
      line,
    });
  }
  return succeed({
    settings,
    features: new NameMap(checked.map((feature) => [feature.plugin.name, feature])),
    plugins: checked.map(({ plugin }) => plugin),
    names: indexNames(listed.names(), tagFiles),
    redirects: targets,
    tagFiles,
    warnings: bounded(diagnostics),
  });
}

function groupFeatures(features: readonly FoundPlugin[]): NameMap<FoundPlugin[]> {
  const groups = new NameMap<FoundPlugin[]>();
  for (const feature of features) {
    if (!groups.has(feature.name)) groups.set(feature.name, []);
    groups.get(feature.name)?.push(feature);
  }
  return groups;
}

export function indexNames(features: readonly string[], { tags }: FoundTags): NameIndex {
  const index = new NameIndex(STOCK_NAMES);
  for (const name of features) index.add({ section: FEATURES, name, owner: null });
  for (const tag of tags) {
    for (const declared of declareTag(tag)) index.add({ ...declared, owner: null, file: tag.file });
  }
  return index;
}
