import { Injectable } from '@nestjs/common';
import { EntitySchema, In, LessThanOrEqual } from 'typeorm';
import { refusal } from '../errors.js';
import { Lifetime } from '../lifetime.js';
import { Log } from '../log.js';
import { integerColumn, primary, textColumn } from './columns.js';
import { Database } from './database.js';
import type { Transaction } from './transaction.js';

const RECEIPT_LIFE_MS = 24 * 3_600_000;
const PRUNE_EVERY_MS = 60_000;
const PRUNED_AT_ONCE = 2000;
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
export class Receipts {
  /** Of worlds that are not stored, oldest first. */
  readonly #inMemory = new Map<string, ReceiptRow>();
  #bytesInMemory = 0;

  constructor(
    private readonly database: Database,
    private readonly lifetime: Lifetime,
    log: Log,
  ) {
    const prune = (): void => log.watch(this.#prune(), 'pruning receipts');
    lifetime.started.listen(() => {
      prune();
      const pruning = setInterval(prune, PRUNE_EVERY_MS);
      lifetime.stopping.listen(() => clearInterval(pruning));
    });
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

  /** In batches, since other writes wait for each, and a day's receipts may expire during one downtime. */
  async #prune(): Promise<void> {
    const now = Date.now();
    const [edge] = await this.database.read(receiptEntity).find({
      select: { expiresAtMs: true },
      where: { expiresAtMs: LessThanOrEqual(now) },
      order: { expiresAtMs: 'ASC' },
      skip: PRUNED_AT_ONCE - 1,
      take: 1,
    });
    if (this.lifetime.isStopping) return;
    const expired = { expiresAtMs: LessThanOrEqual(edge?.expiresAtMs ?? now) };
    await this.database.write((transaction) => transaction.delete(receiptEntity, expired));
    if (edge) await this.#prune();
  }
}

export function keyOf({ credential, key }: Pick<Idempotency, 'credential' | 'key'>): string {
  return `${credential} ${key}`;
}

function toRow({ idempotency, answer }: Receipt): ReceiptRow {
  return { ...idempotency, answer: JSON.stringify({ answer }), expiresAtMs: Date.now() + RECEIPT_LIFE_MS };
}
