import { Injectable } from '@nestjs/common';
import { EntitySchema, In } from 'typeorm';
import type { Header } from '../../engine/kernel/header.js';
import { primary, textColumn } from '../platform/database/columns.js';
import { Database } from '../platform/database/database.js';
import { Receipts, type Receipt } from '../platform/database/receipts.js';
import type { Transaction } from '../platform/database/transaction.js';
import { FencedOutError, passFences, refuseMoving, type Fenced } from './fences.js';
import type { Flush, StoredRow } from './threads/messages.js';

const ROWS_IN_A_READ = 5000;
const KEYS_IN_A_DELETE = 1000;
const ROWS_IN_A_GROUP = 10_000;

export interface StoredWorld {
  readonly id: string;
  readonly header: string;
  /** Signs its player tokens. */
  readonly tokenSecret: string;
}

/** A header that cannot be read stops its world when that is loaded, and must not stop the server. */
export function featuresIn(header: string): Pick<Header, 'holds' | 'usableFeatures'> {
  try {
    const { holds, usableFeatures } = JSON.parse(header) as Header;
    return { holds: [...holds], usableFeatures: [...usableFeatures] };
  } catch {
    return { holds: [], usableFeatures: [] };
  }
}

export const worldEntity = new EntitySchema<StoredWorld>({
  name: 'worlds',
  columns: {
    id: primary(textColumn('id')),
    header: textColumn('header'),
    tokenSecret: textColumn('token_secret'),
  },
});

export const worldRecordEntity = new EntitySchema<StoredRow & { world: string }>({
  name: 'world_records',
  columns: { world: primary(textColumn('world')), key: primary(textColumn('key')), data: textColumn('data') },
});

export interface WorldWrite extends Fenced {
  /** Needed with a header. */
  readonly tokenSecret?: string;
  readonly change: Omit<Flush, 'replies'> | 'delete';
  readonly receipts: readonly Receipt[];
}

type QueuedWrite = WorldWrite & { readonly done: () => void; readonly failed: (error: unknown) => void };

/**
 * Durable worlds' records. Many worlds' flushes share a transaction, and only one such transaction is in
 * the database's queue at a time, so a control write never waits for more than one.
 */
@Injectable()
export class WorldStore {
  readonly #queue: QueuedWrite[] = [];
  #isWriting = false;

  constructor(
    private readonly database: Database,
    private readonly receipts: Receipts,
  ) {}

  list(): Promise<StoredWorld[]> {
    return this.database.read(worldEntity).find();
  }

  /** Waits for the flushes in the queue, and with a fence for one whose commit was never answered. */
  async settle({ world, fence }: Fenced): Promise<void> {
    const writing = this.write({
      world,
      fence,
      change: { header: undefined, written: [], deleted: [] },
      receipts: [],
    });
    await (fence === undefined ? writing.catch(() => undefined) : writing);
  }

  /** The world must not be running. */
  async has(fenced: Fenced): Promise<boolean> {
    await this.settle(fenced);
    return this.database.read(worldEntity).existsBy({ id: fenced.world });
  }

  /** The world must not be running. */
  async read({ world, fence }: Fenced): Promise<{ header: string; rows: StoredRow[] } | undefined> {
    await this.settle({ world, fence });
    const stored = await this.database.read(worldEntity).findOneBy({ id: world });
    if (!stored) return undefined;
    const rows: StoredRow[] = [];
    for (;;) {
      const page = await this.database
        .read(worldRecordEntity)
        .createQueryBuilder('record')
        .select('record.key', 'key')
        .addSelect('record.data', 'data')
        .where('record.world = :world AND record.key > :after', { world, after: rows.at(-1)?.key ?? '' })
        .orderBy('record.key')
        .limit(ROWS_IN_A_READ)
        .getRawMany<StoredRow>();
      rows.push(...page);
      if (page.length < ROWS_IN_A_READ) return { header: stored.header, rows };
    }
  }

  /** Resolves once it is on disk. Writes are stored in the order of these calls. */
  write(write: WorldWrite): Promise<void> {
    return new Promise((done, failed) => {
      this.#queue.push({ ...write, done, failed });
      if (!this.#isWriting) void this.#writeQueued();
    });
  }

  async #writeQueued(): Promise<void> {
    this.#isWriting = true;
    // Flushes that arrive in one parcel should share a transaction too.
    await Promise.resolve();
    while (this.#queue.length > 0) {
      const group = this.#takeGroup();
      const isEmpty = group.every(
        ({ change, receipts, fence }) =>
          fence === undefined && change !== 'delete' && change.header === undefined && receipts.length === 0,
      );
      try {
        let passed: readonly QueuedWrite[] = group;
        if (!isEmpty)
          await this.database.write(async (transaction) =>
            this.#store(transaction, (passed = await passFences(transaction, group))),
          );
        for (const { done } of passed) done();
        // A promise that has been kept cannot be broken, so this reaches only the others.
        if (passed.length < group.length)
          for (const { world, failed } of group) failed(new FencedOutError(refuseMoving(world)));
      } catch (error) {
        for (const { failed } of group) failed(error);
      }
    }
    this.#isWriting = false;
  }

  /** A world comes at most once in a group, so the order inside it does not matter. */
  #takeGroup(): QueuedWrite[] {
    const worlds = new Set<string>();
    let rows = 0;
    for (const { world, change } of this.#queue) {
      if (worlds.has(world) || rows >= ROWS_IN_A_GROUP) break;
      worlds.add(world);
      rows += change === 'delete' ? ROWS_IN_A_GROUP : 1 + change.written.length + change.deleted.length;
    }
    return this.#queue.splice(0, worlds.size);
  }

  async #store(transaction: Transaction, group: readonly WorldWrite[]): Promise<void> {
    const headers: StoredWorld[] = [];
    const rows: (StoredRow & { world: string })[] = [];
    for (const { world, tokenSecret = '', change } of group) {
      if (change === 'delete') {
        await transaction.delete(worldRecordEntity, { world });
        await transaction.delete(worldEntity, { id: world });
        continue;
      }
      if (change.header !== undefined) headers.push({ id: world, header: change.header, tokenSecret });
      for (const { key, data } of change.written) rows.push({ world, key, data });
      for (let start = 0; start < change.deleted.length; start += KEYS_IN_A_DELETE) {
        await transaction.delete(worldRecordEntity, {
          world,
          key: In(change.deleted.slice(start, start + KEYS_IN_A_DELETE)),
        });
      }
    }
    await transaction.upsert(worldEntity, headers);
    await transaction.upsert(worldRecordEntity, rows);
    await this.receipts.keepAll(
      transaction,
      group.flatMap(({ receipts }) => receipts),
    );
  }
}
