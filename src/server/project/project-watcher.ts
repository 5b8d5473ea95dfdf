import { basename, dirname, join, relative, sep } from 'node:path';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { FSWatcher } from 'chokidar';
import { ContentLibrary } from '../../content/library.js';
import { BundleFolders } from '../bundles/bundle-folders.js';
import { FeatureCatalog } from '../features/feature-catalog.js';
import { Config } from '../platform/config.js';
import { Leadership } from '../platform/leadership.js';
import { Lifetime } from '../platform/lifetime.js';
import { Log } from '../platform/log.js';
import { Rescanner } from './rescanner.js';

// An editor saves in several steps, and a checkout changes many files.
const QUIET_MS = 150;
const UNWATCHED_FOLDER = /^(saved|intermediate|binaries|deriveddatacache|node_modules|\..+)$/i;
const WATCHED_FILE = /\.(uplugin|uproject|ini|cpp|json|ya?ml|csv|tsv|txt|[cm]?js)$/i;
const READ_ONLY_AT_START = /^(content[\\/].*\.gameplay\.\w+|source[\\/].*\.[cm]?js)$/i;

/** `serve --watch`: rescans on save, and reloads the features whose files changed. */
@Injectable()
export class ProjectWatcher implements OnApplicationBootstrap, OnModuleDestroy {
  readonly #saved = new Set<string>();
  #watcher: FSWatcher | undefined;
  #quiet: NodeJS.Timeout | undefined;

  constructor(
    private readonly config: Config,
    private readonly lifetime: Lifetime,
    private readonly log: Log,
    private readonly leadership: Leadership,
    private readonly library: ContentLibrary,
    private readonly catalog: FeatureCatalog,
    private readonly bundles: BundleFolders,
    private readonly rescanner: Rescanner,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    if (!this.config.watch) return;
    const { watch } = await import('chokidar');
    const { root } = this.library;
    const roots = [root, ...this.library.pluginRoots.filter((folder) => !folder.startsWith(join(root, sep)))];
    this.#watcher = watch(roots, {
      ignoreInitial: true,
      ignored: (path, stats) => {
        if (path === this.bundles.root) return true;
        if (!stats || roots.includes(path)) return false;
        return stats.isFile() ? !WATCHED_FILE.test(path) : UNWATCHED_FOLDER.test(basename(path));
      },
    })
      .once('ready', this.lifetime.delayReadiness('the file watcher'))
      .on('error', (error) => this.log.pino.error({ err: error }, 'watching the project failed'))
      .on('all', (_event, path) => this.#notice(path));
  }

  async onModuleDestroy(): Promise<void> {
    clearTimeout(this.#quiet);
    await this.#watcher?.close();
  }

  #notice(path: string): void {
    const file = relative(this.library.root, path);
    if (READ_ONLY_AT_START.test(file))
      this.log.pino.warn(
        { file },
        "base content and the project's code are read at start: restart to use this change",
      );
    this.#saved.add(path);
    clearTimeout(this.#quiet);
    this.#quiet = setTimeout(() => this.#rescan(), QUIET_MS);
  }

  #rescan(): void {
    const owners = new Map(this.catalog.plugins.map(({ folder, name }) => [folder, name]));
    const changed = [...this.#saved]
      .filter((path) => WATCHED_FILE.test(path))
      .flatMap((path) => ownerOf(path, owners) ?? []);
    this.#saved.clear();
    // The others follow the leader's rescan.
    if (!this.leadership.isLeading) return;
    this.rescanner
      .rescan(changed)
      .catch((error: unknown) => this.log.pino.warn(this.log.explain(error).detail));
  }
}

function ownerOf(path: string, owners: ReadonlyMap<string, string>): string | undefined {
  let folder = dirname(path);
  while (!owners.has(folder) && folder !== dirname(folder)) folder = dirname(folder);
  return owners.get(folder);
}
