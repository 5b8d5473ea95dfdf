import { warningOf } from '../../engine/kernel/findings.js';
import { NameMap } from '../../engine/kernel/name-map.js';
import { compareNames, foldName } from '../../engine/kernel/names.js';
import { resolveRedirects } from '../../engine/tags/tag-redirects.js';
import { emptyDescriptor, resolveReferences } from '../discovery/descriptor.js';
import { indexNames, type Discovery } from '../discovery/discover.js';
import { failLoops, readFeature, type DiscoveredFeature } from '../discovery/read-features.js';
import { TagFiles, type FoundTags } from '../discovery/tag-files.js';
import type { ProjectFolder } from '../files/project-folder.js';
import type { BundleSource, Diagnostic } from '../types.js';

export interface BundlePlace {
  readonly name: string;
  readonly source: BundleSource;
  /** Where its files are, or will be. */
  readonly folder: string;
}

export interface DiscoveredBundle {
  readonly feature: DiscoveredFeature;
  readonly tagFiles: FoundTags;
}

export function isDescriptorOf(feature: string, fileName: string): boolean {
  return foldName(fileName) === foldName(`${feature}.uplugin`);
}

/** Until it is downloaded, nothing is known of a bundle but its name. */
export function readBundle(project: ProjectFolder, { name, source, folder }: BundlePlace): DiscoveredBundle {
  const entries = project.list(folder, () => undefined);
  const descriptorPath = entries.find((entry) => isDescriptorOf(name, entry.name))?.path;
  const url = `installbundle:${name}`;
  const bundle = { ...source, isDownloaded: descriptorPath !== undefined };
  const tagFiles = new TagFiles(project);
  if (descriptorPath === undefined) {
    const plugin = { ...emptyDescriptor(name), name, url, folder, bundle, warnings: [] };
    return { feature: { plugin, descriptorPath: folder, errors: [], tagWarnings: [] }, tagFiles };
  }
  const tagWarnings: Diagnostic[] = [];
  tagFiles.read(entries, (warning) => tagWarnings.push(warning));
  const feature = readFeature({ name, folder, descriptorPath, entries, isFeature: true }, tagWarnings, {
    project,
    features: new NameMap(),
    enabled: new NameMap(),
  });
  return { feature: { ...feature, plugin: { ...feature.plugin, url, bundle } }, tagFiles };
}

/** The project's features and the bundles as one list, in which any may depend on any. It reads nothing. */
export function withBundles(
  project: ProjectFolder,
  discovery: Discovery,
  bundles: readonly DiscoveredBundle[],
): Discovery {
  if (bundles.length === 0) return discovery;
  const listed = new NameMap(discovery.features);
  for (const { feature } of bundles) {
    const namesake = listed.get(feature.plugin.name);
    listed.set(feature.plugin.name, namesake ? warnOfNamesake(project, feature, namesake) : feature);
  }
  const resolved = listed.values().map((feature) => ({
    ...feature,
    plugin: { ...feature.plugin, ...resolveReferences(feature.plugin.references, listed) },
  }));
  const sound = resolved.filter(({ plugin }) => !plugin.failure);
  const features = [...failLoops(project, sound), ...resolved.filter(({ plugin }) => plugin.failure)].sort(
    (first, second) => compareNames(first.plugin.name, second.plugin.name),
  );
  const found = [discovery, ...bundles].map(({ tagFiles }) => tagFiles);
  const tagFiles = {
    tags: found.flatMap(({ tags }) => tags),
    redirects: found.flatMap(({ redirects }) => redirects),
  };
  return {
    ...discovery,
    features: new NameMap(features.map((feature) => [feature.plugin.name, feature])),
    plugins: features.map(({ plugin }) => plugin),
    names: indexNames(listed.names(), tagFiles),
    redirects: resolveRedirects(tagFiles.redirects).targets,
    tagFiles,
  };
}

/** The bundle had the name first and may be running, so it is the plugin that gives way. */
function warnOfNamesake(
  project: ProjectFolder,
  bundle: DiscoveredFeature,
  namesake: DiscoveredFeature,
): DiscoveredFeature {
  const message = `This plugin is not listed, because the bundle ${bundle.plugin.name} has its name. Rename it, or remove the bundle and rescan.`;
  const warning = {
    ...warningOf('duplicate_feature', message),
    file: project.nameOf(namesake.descriptorPath),
  };
  return { ...bundle, plugin: { ...bundle.plugin, warnings: [...bundle.plugin.warnings, warning] } };
}
