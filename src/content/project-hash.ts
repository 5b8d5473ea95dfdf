import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import type { ProjectFolder } from './files/project-folder.js';
import { isAuthored, Walk } from './files/walk.js';

/** By path: descriptors, settings, definition files and tables, and code. */
const MATTERS =
  /\.(uproject|uplugin)$|(^|\/)(config\/.*\.ini|content\/.*\.(ya?ml|json|csv|tsv)|source\/.*\.[cm]?js)$/i;

/** Of the files that decide what a server does. Where the folder is, line ends and encodings do not count. */
export function hashProject(
  project: ProjectFolder,
  pluginRoots: readonly string[],
  discovered: unknown,
): string {
  const starts = [project.root, ...pluginRoots].map((path) => ({
    name: basename(path),
    path,
    isFolder: true,
    isLink: false,
  }));
  const files = new Walk(project, () => undefined).files(
    starts,
    /./,
    (entry) => isAuthored(entry) && entry.name !== 'node_modules',
  );
  const hash = createHash('sha256').update(JSON.stringify(discovered));
  for (const { path } of files) {
    const name = project.nameOf(path);
    const text = MATTERS.test(name) ? project.readText(path) : undefined;
    if (text?.ok) hash.update(JSON.stringify([name, text.value.replaceAll('\r\n', '\n')]));
  }
  return hash.digest('hex').slice(0, 16);
}
