import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Owns one benchmark's processes, sockets and folders, so that none is left to disturb the next. */
export class Scope {
  /** The Node that runs its processes. */
  node = process.execPath;
  #cleanUps = [];

  static async around(work) {
    const scope = new Scope();
    try {
      return await work(scope);
    } finally {
      for (const cleanUp of scope.#cleanUps.toReversed()) await cleanUp();
    }
  }

  defer(cleanUp) {
    this.#cleanUps.push(cleanUp);
  }

  folder() {
    const folder = mkdtempSync(join(tmpdir(), 'gameplane-bench-'));
    this.defer(() => rmSync(folder, { recursive: true, force: true }));
    return folder;
  }
}
