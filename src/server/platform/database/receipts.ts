import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { EntitySchema, In, LessThan } from 'typeorm';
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
    return idempotency && ((await this.lookUp([idempotency]))(idempotency) as { answer: Answer } | undefined);
  }

  /** Reads many at once. The function that it gives finds one of them, or refuses a key that was used otherwise. */
  async lookUp(
    wanted: readonly Idempotency[],
  ): Promise<(one: Idempotency) => { answer: unknown } | undefined> {
    const remembered = wanted.flatMap((each) => this.#inMemory.get(keyOf(each)) ?? []);
    const stored = await this.#read(wanted.filter((each) => !this.#inMemory.has(keyOf(each))));
    const found = new Map([...stored, ...remembered].map((row) => [keyOf(row), row]));
    return (idempotency) => {
      const receipt = found.get(keyOf(idempotency));
      if (!receipt || receipt.expiresAtMs <= Date.now()) return undefined;
      if (receipt.fingerprint !== idempotency.fingerprint) {
        throw refusal(
          'idempotency_conflict',
          `The idempotency key "${idempotency.key}" was used for another request. Give each request its own.`,
        );
      }
      return JSON.parse(receipt.answer) as { answer: unknown };
    };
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

  /** It may also find one caller's key under another's credential, which does no harm. */
  async #read(wanted: readonly Idempotency[]): Promise<ReceiptRow[]> {
    if (wanted.length === 0) return [];
    return this.database.read(receiptEntity).findBy({
      credential: In([...new Set(wanted.map(({ credential }) => credential))]),
      key: In(wanted.map(({ key }) => key)),
    });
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

export function keyOf({ credential, key }: Pick<Idempotency, 'credential' | 'key'>): string {
  return `${credential} ${key}`;
}

function toRow({ idempotency, answer }: Receipt): ReceiptRow {
  return { ...idempotency, answer: JSON.stringify({ answer }), expiresAtMs: Date.now() + RECEIPT_LIFE_MS };
}
