import { errorOf, isError } from '../../engine/kernel/findings.js';
import type { NameMap } from '../../engine/kernel/name-map.js';
import { bounded, failureOf } from '../diagnostics.js';
import type { ProjectFolder } from '../files/project-folder.js';
import type { Diagnostic, FeaturePlugin } from '../types.js';
import { findLoops } from './dependency-graph.js';
import { DescriptorFields } from './descriptor-fields.js';
import { emptyDescriptor, interpretDescriptor } from './descriptor.js';
import type { FoundPlugin } from './find-plugins.js';

export interface DiscoveredFeature {
  readonly plugin: FeaturePlugin;
  readonly descriptorPath: string;
  /** What `plugin.failure` sums up. */
  readonly errors: readonly Diagnostic[];
  readonly tagWarnings: readonly Diagnostic[];
}

export interface FeatureSurroundings {
  readonly project: ProjectFolder;
  readonly features: NameMap<unknown>;
  readonly enabled: NameMap<boolean>;
}

export function readFeature(
  { name, folder, descriptorPath }: FoundPlugin,
  tagWarnings: readonly Diagnostic[],
  { project, features, enabled }: FeatureSurroundings,
): DiscoveredFeature {
  const diagnostics: Diagnostic[] = [];
  const fields = DescriptorFields.read(project, descriptorPath, (diagnostic) => diagnostics.push(diagnostic));
  const descriptor =
    fields === undefined ? emptyDescriptor(name) : interpretDescriptor(name, fields, features);
  const errors = bounded(diagnostics.filter(isError));
  const plugin: FeaturePlugin = {
    name,
    url: `file:${project.nameOf(descriptorPath)}`,
    folder,
    ...descriptor,
    enabled: enabled.get(name) ?? descriptor.enabled,
    warnings: bounded(diagnostics.filter((diagnostic) => !isError(diagnostic))),
    ...(errors.length > 0 && { failure: failureOf(errors) }),
  };
  return { plugin, descriptorPath, errors, tagWarnings: bounded(tagWarnings) };
}

export function failDuplicate(
  project: ProjectFolder,
  feature: DiscoveredFeature,
  others: readonly FoundPlugin[],
): DiscoveredFeature {
  const files = others.map(({ descriptorPath }) => project.nameOf(descriptorPath)).join(', ');
  const message = `The name ${feature.plugin.name} is also used by ${files}. Rename or remove the duplicate.`;
  return withError(project, feature, 'duplicate_feature', message);
}

export function failVanished(project: ProjectFolder, feature: DiscoveredFeature): DiscoveredFeature {
  const bare = { ...feature, errors: [], tagWarnings: [] };
  return withError(project, bare, 'plugin_missing', 'The plugin is no longer there.');
}

export function failLoops(
  project: ProjectFolder,
  features: readonly DiscoveredFeature[],
): DiscoveredFeature[] {
  const loops = findLoops(features.map(({ plugin }) => plugin));
  return features.map((feature) => {
    const loop = loops.get(feature.plugin.name);
    return loop === undefined
      ? feature
      : withError(project, feature, 'dependency_cycle', `Its dependencies form a cycle: ${loop}.`);
  });
}

function withError(
  project: ProjectFolder,
  feature: DiscoveredFeature,
  code: string,
  message: string,
): DiscoveredFeature {
  const errors = [
    ...feature.errors,
    { ...errorOf(code, message), file: project.nameOf(feature.descriptorPath) },
  ];
  return { ...feature, errors, plugin: { ...feature.plugin, failure: failureOf(errors) } };
}
