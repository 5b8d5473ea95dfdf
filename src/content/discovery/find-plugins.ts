import type { Report } from '../diagnostics.js';
import {
  filesMatching,
  foldersNamed,
  isFolder,
  type Entry,
  type ProjectFolder,
} from '../files/project-folder.js';
import { isAuthored, Walk } from '../files/walk.js';

export interface FoundPlugin {
  readonly name: string;
  readonly descriptorPath: string;
  readonly folder: string;
  readonly entries: readonly Entry[];
  readonly isFeature: boolean;
}

const DESCRIPTOR = /\.uplugin$/i;

/** Every plugin under `roots`. Those under a root's `GameFeatures` are features. */
export function findPlugins(project: ProjectFolder, roots: readonly string[], report: Report): FoundPlugin[] {
  const plugins: FoundPlugin[] = [];
  const walk = new Walk(project, report);
  const search = (start: string, isFeature: boolean): void =>
    walk.from(start, (entries, folder) => {
      const descriptors = filesMatching(entries, DESCRIPTOR);
      for (const { name, path } of descriptors) {
        plugins.push({
          name: name.replace(DESCRIPTOR, ''),
          descriptorPath: path,
          folder,
          entries,
          isFeature,
        });
      }
      // A stray descriptor at the top must not hide every plugin below it.
      return descriptors.length > 0 && folder !== start ? [] : entries.filter(isAuthored);
    });

  const existing = roots.filter(isFolder);
  // Features first: a folder is visited once, and roots may overlap.
  for (const root of existing) {
    for (const { path } of foldersNamed(
      project.list(root, () => undefined),
      'GameFeatures',
    ))
      search(path, true);
  }
  for (const root of existing) search(root, false);
  return plugins;
}
