import { errorOf } from '../../engine/kernel/findings.js';
import type { Report } from '../diagnostics.js';
import { filesMatching, isInside, realPathOf, type Entry, type ProjectFolder } from './project-folder.js';

const MOST_FOLDERS = 200_000;

/** Visits each real folder once, however many links lead to it. */
export class Walk {
  readonly #visited = new Set<string>();

  constructor(
    private readonly project: ProjectFolder,
    private readonly report: Report,
  ) {}

  /** `visit` is given a folder's entries, and returns those to go into. */
  from(start: string, visit: (entries: Entry[], folder: string) => readonly Entry[]): void {
    const realStart = realPathOf(start) ?? start;
    const folders = [start];
    // Links wait, so that a folder is known by its own path whenever it has one.
    const links: string[] = [];
    for (let folder = folders.pop(); folder !== undefined; folder = folders.pop() ?? links.pop()) {
      const real = realPathOf(folder) ?? folder;
      const leadsBackUp = folder !== start && isInside(real, realStart);
      if (leadsBackUp || this.#visited.has(real)) continue;
      if (this.#visited.size >= MOST_FOLDERS) {
        const problem = errorOf('too_many_folders', `It holds more than ${MOST_FOLDERS} folders.`);
        this.report({ ...problem, file: this.project.nameOf(start) });
        return;
      }
      this.#visited.add(real);
      for (const entry of visit(this.project.list(folder, this.report), folder).toReversed()) {
        if (entry.isFolder) (entry.isLink ? links : folders).push(entry.path);
      }
    }
  }

  /** The matching files at any depth: a folder's own first, each group sorted. */
  files(starts: readonly Entry[], pattern: RegExp, enters?: (entry: Entry) => boolean): Entry[] {
    const found: Entry[][] = [];
    for (const { path } of starts) {
      this.from(path, (entries) => {
        found.push(filesMatching(entries, pattern));
        return enters === undefined ? entries : entries.filter(enters);
      });
    }
    return found.flat();
  }
}

/** False for the folders that Unreal generates. */
export function isAuthored({ name }: Entry): boolean {
  return !/^(?:Saved|Intermediate|Binaries|DerivedDataCache)$/i.test(name);
}
