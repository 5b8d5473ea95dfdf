import { randomUUID } from 'node:crypto';
import { existsSync, realpathSync, renameSync } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { isFolder } from '../../content/files/project-folder.js';
import { foldName } from '../../engine/kernel/names.js';
import { Config } from '../platform/config.js';
import { Log } from '../platform/log.js';

const HASH_DIGITS_IN_A_NAME = 12;
/** The folder is the user's choice, and may hold other things. */
const OUR_NAME = /-[0-9a-f]{12}(~|$)/i;
// It tries again, as a file that was being written may still be opening or closing.
const WHOLE_FOLDER = { recursive: true, force: true, maxRetries: 3 };

/**
 * Bundles' files, by default beside the database. A bundle's folder comes and goes by a rename, so it is either
 * whole or absent, and whatever else a crash leaves here can be swept away.
 */
@Injectable()
export class BundleFolders {
  readonly root: string;

  constructor(
    config: Config,
    private readonly log: Log,
  ) {
    this.root =
      config.bundleFolder ?? `${existsSync(config.db) ? realpathSync(config.db) : config.db}-bundles`;
  }

  folderOf(name: string, sha256: string): string {
    return join(this.root, `${foldName(name)}-${sha256.slice(0, HASH_DIGITS_IN_A_NAME)}`);
  }

  /** `fill` gets a scratch folder, and returns the folder inside it that becomes the bundle's. */
  async install(folder: string, fill: (scratch: string) => Promise<string>): Promise<void> {
    const scratch = `${folder}~partial-${randomUUID()}`;
    await mkdir(scratch, { recursive: true });
    try {
      const filled = await fill(scratch);
      if (existsSync(folder)) renameSync(folder, join(scratch, 'replaced'));
      renameSync(filled, folder);
    } finally {
      await this.#deleteOrLeave(scratch);
    }
  }

  /** The folder has gone by the time that this returns. The promise is for its space, and for earlier tries'. */
  async discard(folder: string): Promise<void> {
    const prefix = `${folder}~discarded-`;
    if (existsSync(folder)) renameSync(folder, prefix + randomUUID());
    for (const path of await this.#paths()) if (path.startsWith(prefix)) await rm(path, WHOLE_FOLDER);
  }

  async sweep(keptFolders: readonly string[]): Promise<void> {
    const kept = new Set(keptFolders);
    for (const path of await this.#paths())
      if (OUR_NAME.test(basename(path)) && !kept.has(path)) await this.#deleteOrLeave(path);
  }

  async #paths(): Promise<string[]> {
    return isFolder(this.root) ? (await readdir(this.root)).map((name) => join(this.root, name)) : [];
  }

  async #deleteOrLeave(path: string): Promise<void> {
    try {
      await rm(path, WHOLE_FOLDER);
    } catch (error) {
      this.log.pino.warn({ err: error, path }, "a bundle's leftovers stay until the next start");
    }
  }
}
