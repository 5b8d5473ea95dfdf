import { basename, dirname } from 'node:path';
import { digest } from '../../engine/kernel/digest.js';
import { type ProjectFolder } from '../files/project-folder.js';
import { Walk } from '../files/walk.js';

/** Of every script in the folder of an owner's code, or below it. Line ends and encodings do not count. */
export function hashCode(project: ProjectFolder, path: string): string {
  const folder = dirname(path);
  const start = { name: basename(folder), path: folder, isFolder: true, isLink: false };
  const scripts = new Walk(project, () => undefined).files(
    [start],
    /\.[cm]?js$/i,
    ({ name }) => name !== 'node_modules',
  );
  return digest(scripts.map((script) => [script.name, digest(project.readText(script.path))]));
}
