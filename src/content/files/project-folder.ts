/**
 * Reads are synchronous: project files are many and small, so this is several times faster, holds one
 * file open at a time, and lets no two readers interleave. Callers yield between plugins.
 */
import { readdirSync, readFileSync, realpathSync, statSync, type Dirent } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import { errorOf } from '../../engine/kernel/findings.js';
import { compareNames, foldName } from '../../engine/kernel/names.js';
import { describeThrown, succeed, type Result } from '../../engine/kernel/result.js';
import type { Report } from '../diagnostics.js';
import type { ContentLimits, Diagnostic } from '../types.js';
import { decodeText } from './decode-text.js';

export interface Entry {
  readonly name: string;
  /** Absolute, with links left as they are. */
  readonly path: string;
  readonly isFolder: boolean;
  readonly isLink: boolean;
}

const REASONS: ReadonlyMap<unknown, string> = new Map([
  ['ENOENT', 'it does not exist'],
  ['ENOTDIR', 'it does not exist'],
  ['EACCES', 'permission is denied'],
  ['EPERM', 'permission is denied'],
  ['ELOOP', 'its links form a loop'],
]);

export class ProjectFolder {
  constructor(
    readonly root: string,
    readonly limits: ContentLimits,
  ) {}

  /** How messages and URLs name a path. */
  nameOf(path: string): string {
    return relative(this.root, path).replaceAll(sep, '/') || '.';
  }

  /** Sorted. Hidden entries are left out: editors and archivers leave look-alikes such as `._A.uplugin`. */
  list(folder: string, report: Report): Entry[] {
    try {
      return readdirSync(folder, { withFileTypes: true })
        .filter(({ name }) => !name.startsWith('.'))
        .map((dirent) => toEntry(folder, dirent))
        .sort((first, second) => compareNames(first.name, second.name));
    } catch (thrown) {
      report(this.#unreadable(folder, thrown));
      return [];
    }
  }

  /** The entries of every folder among `entries` that is called `name`, in any letter case. */
  listInside(entries: readonly Entry[], name: string, report: Report): Entry[] {
    return foldersNamed(entries, name).flatMap(({ path }) => this.list(path, report));
  }

  readText(path: string): Result<string, Diagnostic> {
    try {
      const stats = statSync(path);
      // Reading a pipe or a device might never end.
      if (!stats.isFile()) throw new Error('it is not a file');
      const { maxFileBytes } = this.limits;
      if (stats.size <= maxFileBytes) return succeed(withoutFence(decodeText(readFileSync(path))));
      const message = `The file has ${stats.size} bytes, over the limit of ${describeSize(maxFileBytes)} for a project file (--max-file-bytes).`;
      return { ok: false, error: { ...errorOf('file_too_large', message), file: this.nameOf(path) } };
    } catch (thrown) {
      return { ok: false, error: this.#unreadable(path, thrown) };
    }
  }

  #unreadable(path: string, thrown: unknown): Diagnostic {
    const code = thrown instanceof Error && 'code' in thrown ? thrown.code : undefined;
    const message = `It cannot be read: ${REASONS.get(code) ?? describeThrown(thrown)}.`;
    return { ...errorOf('unreadable_file', message), file: this.nameOf(path) };
  }
}

export function foldersNamed(entries: readonly Entry[], name: string): Entry[] {
  return entries.filter((entry) => entry.isFolder && foldName(entry.name) === foldName(name));
}

export function filesMatching(entries: readonly Entry[], pattern: RegExp): Entry[] {
  return entries.filter(({ isFolder, name }) => !isFolder && pattern.test(name));
}

export function realPathOf(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** A folder counts as inside itself. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Text that was copied from Markdown with its code fence. The lines keep their numbers. */
function withoutFence(text: string): string {
  const opening = /^```[\w+]* *(?=\n)/.exec(text)?.[0];
  if (opening === undefined) return text;
  const rest = text.slice(opening.length).trimEnd();
  return rest.endsWith('\n```') ? rest.slice(0, -3) : text;
}

function toEntry(folder: string, dirent: Dirent): Entry {
  const path = join(folder, dirent.name);
  const isLink = dirent.isSymbolicLink();
  return { name: dirent.name, path, isLink, isFolder: isLink ? isFolder(path) : dirent.isDirectory() };
}

function describeSize(bytes: number): string {
  const mebibytes = bytes / 2 ** 20;
  return Number.isInteger(mebibytes) ? `${mebibytes} MiB` : `${bytes} bytes`;
}
