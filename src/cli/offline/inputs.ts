import { join, resolve } from 'node:path';
import { ProjectFolder } from '../../content/files/project-folder.js';
import { DEFAULT_CONTENT_LIMITS } from '../../content/limits.js';
import { loadProject, type ProjectOnDisk } from '../../content/load-project.js';
import type { ContentLimits, Diagnostic } from '../../content/types.js';
import { succeed, type Result } from '../../engine/kernel/result.js';

/** A problem names the file as the user did. */
export function readInput(file: string, maxFileBytes: number): Result<string, Diagnostic> {
  const read = new ProjectFolder('.', { ...DEFAULT_CONTENT_LIMITS, maxFileBytes }).readText(resolve(file));
  return read.ok ? read : { ok: false, error: { ...read.error, file } };
}

/** Problems name their files from the working folder, since the project is not what the user named. */
export async function openProject(
  folder: string,
  limits: ContentLimits,
): Promise<Result<ProjectOnDisk, Diagnostic[]>> {
  const locate = (each: Diagnostic): Diagnostic =>
    each.file === folder ? each : { ...each, file: join(folder, each.file) };
  const loaded = await loadProject(folder, limits);
  return loaded.ok
    ? succeed({ ...loaded.value, errors: loaded.value.errors.map(locate) })
    : { ok: false, error: loaded.error.map(locate) };
}
