import { Injectable, type OnModuleInit } from '@nestjs/common';
import { EntitySchema } from 'typeorm';
import type { BundlePlace } from '../../content/bundles/listing.js';
import { ContentLibrary } from '../../content/library.js';
import type { BundleSource } from '../../content/types.js';
import { NameMap } from '../../engine/kernel/name-map.js';
import type { Failure } from '../../engine/kernel/result.js';
import { FeatureCatalog } from '../features/feature-catalog.js';
import { primary, textColumn } from '../platform/database/columns.js';
import { Database } from '../platform/database/database.js';
import { BundleFolders } from './bundle-folders.js';
import { withoutQuery } from './download.js';

export interface StoredBundle extends BundleSource {
  readonly name: string;
}

export const bundleEntity = new EntitySchema<StoredBundle>({
  name: 'bundles',
  columns: { name: primary(textColumn('name')), url: textColumn('url'), sha256: textColumn('sha256') },
});

/** The bundles that were added. Whether one is downloaded is not stored: its folder says so. */
@Injectable()
export class BundleStore implements OnModuleInit {
  readonly #stored = new NameMap<StoredBundle>();

  constructor(
    private readonly database: Database,
    private readonly library: ContentLibrary,
    private readonly catalog: FeatureCatalog,
    private readonly folders: BundleFolders,
  ) {}

  get size(): number {
    return this.#stored.size;
  }

  async onModuleInit(): Promise<void> {
    const bundles = await this.database.read(bundleEntity).find();
    await this.folders.sweep(bundles.map((bundle) => this.placeOf(bundle).folder));
    if (bundles.length > 0) this.list(bundles);
  }

  get(name: string): StoredBundle {
    const bundle = this.#stored.get(name);
    if (!bundle) throw new Error(`${name} is not a bundle`);
    return bundle;
  }

  placeOf({ name, url, sha256 }: StoredBundle): BundlePlace {
    return { name, source: { url: withoutQuery(url), sha256 }, folder: this.folders.folderOf(name, sha256) };
  }

  /** Lists committed bundles as features, going by what their folders hold now. */
  list(bundles: readonly StoredBundle[]): Failure | undefined {
    for (const bundle of bundles) this.#stored.set(bundle.name, bundle);
    this.library.putBundles(bundles.map((bundle) => this.placeOf(bundle)));
    return this.catalog.adoptBundles(bundles.map(({ name }) => name));
  }

  /** Its machine must be at rest. */
  unlist(name: string): void {
    this.#stored.delete(name);
    this.library.removeBundle(name);
    this.catalog.adoptBundles([name]);
  }
}
