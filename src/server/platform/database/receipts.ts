import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { EntitySchema, LessThan } from 'typeorm';
import { refusal } from '../errors.js';
import { Log } from '../log.js';
import { integerColumn, primary, textColumn } from './columns.js';
import { Database } from './database.js';
import type { Transaction } from './transaction.js';

const RECEIPT_LIFE_MS = 24 * 3_600_000;
// Often, since other writes wait while the expired ones are deleted.
const PRUNE_EVERY_MS = 60_000;
const MOST_BYTES_IN_MEMORY = 128 * 1024 * 1024;
const BYTES_BESIDE_AN_ANSWER = 500;

/** An idempotency key, whose it is, and a digest of the request that it came with. */
export interface Idempotency {
  readonly credential: string;
  readonly key: string;
  readonly fingerprint: string;
}

export interface Receipt {
  readonly idempotency: Idempotency;
  readonly answer: unknown;
}

interface ReceiptRow extends Idempotency {
  readonly answer: string;
  readonly expiresAtMs: number;
}

export const receiptEntity = new EntitySchema<ReceiptRow>({
  name: 'receipts',
  columns: {
    credential: primary(textColumn('credential')),
    key: primary(textColumn('key')),
    fingerprint: textColumn('fingerprint'),
    answer: textColumn('answer'),
    expiresAtMs: integerColumn('expires_at_ms'),
  },
});

/** The first answers to writes that came with an idempotency key. */
@Injectable()
export class Receipts implements OnModuleInit, OnModuleDestroy {
  /** Of worlds that are not stored, oldest first. */
  readonly #inMemory = new Map<string, ReceiptRow>();
  #bytesInMemory = 0;
  #pruning: NodeJS.Timeout | undefined;

  constructor(
    private readonly database: Database,
    private readonly log: Log,
  ) {}

  onModuleInit(): void {
    this.#prune();
    this.#pruning = setInterval(() => this.#prune(), PRUNE_EVERY_MS);
  }

  onModuleDestroy(): void {
    clearInterval(this.#pruning);
  }

  async find<Answer>(idempotency: Idempotency | undefined): Promise<{ answer: Answer } | undefined> {
    if (!idempotency) return undefined;
    const { credential, key, fingerprint } = idempotency;
    const receipt =
      this.#inMemory.get(keyOf(idempotency)) ??
      (await this.database.read(receiptEntity).findOneBy({ credential, key }));
    if (!receipt || receipt.expiresAtMs <= Date.now()) return undefined;
    if (receipt.fingerprint !== fingerprint) {
      throw refusal(
        'idempotency_conflict',
        `The idempotency key "${key}" was used for another request. Give each request its own.`,
      );
    }
    return JSON.parse(receipt.answer) as { answer: Answer };
  }

  async keep(transaction: Transaction, idempotency: Idempotency | undefined, answer: unknown): Promise<void> {
    if (idempotency) await this.keepAll(transaction, [{ idempotency, answer }]);
  }

  keepAll(transaction: Transaction, receipts: readonly Receipt[]): Promise<void> {
    return transaction.upsert(receiptEntity, receipts.map(toRow));
  }

  keepInMemory(receipt: Receipt): void {
    const row = toRow(receipt);
    this.#forget(keyOf(row));
    this.#inMemory.set(keyOf(row), row);
    this.#bytesInMemory += row.answer.length + BYTES_BESIDE_AN_ANSWER;
    if (this.#bytesInMemory <= MOST_BYTES_IN_MEMORY) return;
    for (const oldest of this.#inMemory.keys()) {
      if (this.#bytesInMemory <= MOST_BYTES_IN_MEMORY * 0.9) return;
      this.#forget(oldest);
    }
  }

  #forget(key: string): void {
    const row = this.#inMemory.get(key);
    if (row) this.#bytesInMemory -= row.answer.length + BYTES_BESIDE_AN_ANSWER;
    this.#inMemory.delete(key);
  }

  #prune(): void {
    const expired = { expiresAtMs: LessThan(Date.now()) };
    this.log.watch(
      this.database.write((transaction) => transaction.delete(receiptEntity, expired)),
      'pruning receipts',
    );
  }
}

export function keyOf({ credential, key }: Idempotency): string {
  return `${credential} ${key}`;
}

function toRow({ idempotency, answer }: Receipt): ReceiptRow {
  return { ...idempotency, answer: JSON.stringify({ answer }), expiresAtMs: Date.now() + RECEIPT_LIFE_MS };
}
