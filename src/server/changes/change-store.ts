import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Between, EntitySchema, In, LessThan, LessThanOrEqual } from 'typeorm';
import { foldName } from '../../engine/kernel/names.js';
import type { Change } from '../../protocol/changes.js';
import { DEFAULT_PAGE_SIZE, type Page, type PageQuery } from '../../protocol/queries.js';
import { FeatureCatalog } from '../features/feature-catalog.js';
import { Config } from '../platform/config.js';
import { integerColumn, primary, textColumn } from '../platform/database/columns.js';
import { Database } from '../platform/database/database.js';
import type { Transaction } from '../platform/database/transaction.js';
import { refusal } from '../platform/errors.js';
import { keyOfPageToken, pageToken } from '../platform/paging.js';

const CHANGE_ID = /^[1-9]\d{0,14}$/;
/** Pruning counts the whole trail, so it waits until the trail is this share over its limit. */
const PRUNING_SLACK = 0.01;
const CHANGES_IN_A_SCAN = 2000;

export const changeEntity = new EntitySchema<{ id: number; document: string }>({
  name: 'changes',
  columns: { id: primary(integerColumn('id')), document: textColumn('document') },
});

export const changeFeatureEntity = new EntitySchema<{ feature: string; changeId: number }>({
  name: 'changed_features',
  columns: { changeId: primary(integerColumn('change_id')), feature: primary(textColumn('feature')) },
});

/** The audit trail: the newest changes, up to a limit. */
@Injectable()
export class ChangeStore implements OnModuleInit {
  #lastId = 0;
  #nextPruningId = 0;

  constructor(
    private readonly config: Config,
    private readonly database: Database,
    private readonly catalog: FeatureCatalog,
  ) {}

  async onModuleInit(): Promise<void> {
    const [last] = await this.database.read(changeEntity).find({ order: { id: 'DESC' }, take: 1 });
    this.#lastId = last?.id ?? 0;
  }

  /** Ids rise, and skip those of changes that could not be stored. */
  takeId(): number {
    return (this.#lastId += 1);
  }

  /** Another process may have taken it. */
  noteId(id: number): void {
    this.#lastId = Math.max(this.#lastId, id);
  }

  async store(transaction: Transaction, change: Change): Promise<void> {
    const id = Number(change.id);
    await transaction.insert(changeEntity, [{ id, document: JSON.stringify(change) }]);
    await transaction.insert(
      changeFeatureEntity,
      Object.keys(change.after).map((name) => ({ feature: foldName(name), changeId: id })),
    );
    if (id >= this.#nextPruningId) await this.#prune(transaction, id);
  }

  async get(id: string): Promise<Change> {
    const row = CHANGE_ID.test(id) && (await this.database.read(changeEntity).findOneBy({ id: Number(id) }));
    if (!row)
      throw refusal('not_found', `There is no change "${id}". GET /v1/changes lists those that are kept.`);
    return JSON.parse(row.document) as Change;
  }

  /** A feature need not be listed any more to have a history. */
  async list({
    feature,
    page,
    limit = DEFAULT_PAGE_SIZE,
  }: PageQuery & { feature?: string | undefined }): Promise<Page<Change>> {
    const before = page === undefined ? Number.MAX_SAFE_INTEGER : Number(keyOfPageToken(page, CHANGE_ID));
    const take = limit + 1;
    const id = feature === undefined ? LessThan(before) : In(await this.#idsNaming(feature, before, take));
    const rows = await this.database.read(changeEntity).find({ where: { id }, order: { id: 'DESC' }, take });
    const items = rows.slice(0, limit).map((row) => JSON.parse(row.document) as Change);
    return rows.length > limit ? { items, next: pageToken(String(items.at(-1)?.id)) } : { items };
  }

  /** Newest first. An index would slow every change, so it scans, in stretches that let other reads in between. */
  async #idsNaming(name: string, before: number, most: number): Promise<number[]> {
    const feature = foldName(this.catalog.find(name)?.name ?? name);
    const links = this.database.read(changeFeatureEntity);
    const ids: number[] = [];
    for (let end = before; ids.length < most;) {
      const [last] = await links.find({
        where: { changeId: LessThan(end) },
        order: { changeId: 'DESC' },
        take: 1,
      });
      if (!last) break;
      end = last.changeId - CHANGES_IN_A_SCAN;
      const where = { feature, changeId: Between(end, last.changeId) };
      for (const { changeId } of await links.find({
        where,
        order: { changeId: 'DESC' },
        take: most - ids.length,
      }))
        ids.push(changeId);
    }
    return ids;
  }

  /** It counts rows, because ids skip. The change that is being stored cannot be read yet. */
  async #prune(transaction: Transaction, newestId: number): Promise<void> {
    const { maxChanges } = this.config.limits;
    this.#nextPruningId = newestId + maxChanges * PRUNING_SLACK;
    const [last] = await this.database
      .read(changeEntity)
      .find({ select: { id: true }, order: { id: 'DESC' }, skip: maxChanges - 1, take: 1 });
    if (!last) return;
    await transaction.delete(changeEntity, { id: LessThanOrEqual(last.id) });
    await transaction.delete(changeFeatureEntity, { changeId: LessThanOrEqual(last.id) });
  }
}
