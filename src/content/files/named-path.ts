import { existsSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { errorOf, quote, type Problem } from '../../engine/kernel/findings.js';
import { didYouMean, foldName } from '../../engine/kernel/names.js';
import { succeed, type Result } from '../../engine/kernel/result.js';
import { isInside, realPathOf, type ProjectFolder } from './project-folder.js';

/** A path as someone on Windows may have written it. */
export function resolveWritten(folder: string, written: string): string {
  return resolve(folder, written.replaceAll('\\', '/'));
}

/** Follows `path` down from `base` in any letter case. Failing, it gives a hint at what was meant. */
export function findInAnyCase(project: ProjectFolder, base: string, path: string): Result<string, string> {
  let found = base;
  for (const segment of relative(base, path).split(sep)) {
    if (existsSync(join(found, segment))) {
      found = join(found, segment);
      continue;
    }
    const names = project.list(found, () => undefined).map(({ name }) => name);
    const match = names.find((name) => foldName(name) === foldName(segment));
    if (match === undefined) return { ok: false, error: didYouMean(segment, names) };
    found = join(found, match);
  }
  return succeed(found);
}

/** The file that a definition in `folder` names, provided that it lies inside `boundary`. */
export function findNamedFile(
  project: ProjectFolder,
  boundary: string,
  folder: string,
  written: string,
): Result<string, Problem> {
  const place = boundary === project.root ? "the project's folder" : "the plugin's folder";
  const outside = errorOf('path_outside', `${quote(written)} leads outside ${place}.`);
  const path = resolveWritten(folder, written);
  if (!isInside(boundary, path)) return { ok: false, error: outside };
  const found = findInAnyCase(project, boundary, path);
  const real = found.ok ? realPathOf(found.value) : undefined;
  if (!found.ok || real === undefined) {
    const message = `There is no file ${project.nameOf(path)}.${found.ok ? '' : found.error}`;
    return { ok: false, error: errorOf('missing_file', message) };
  }
  return isInside(realPathOf(boundary) ?? boundary, real) ? found : { ok: false, error: outside };
}
