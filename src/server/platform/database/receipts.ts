import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { EntitySchema, LessThan } from 'typeorm';
import { refusal } from '../errors.js';
import { Log } from '../log.js';
import { integerColumn, primary, textColumn } from './columns.js';
import { Database } from './database.js';
import type { Transaction } from './transaction.js';

const HOUR_MS = 3_600_000;
const RECEIPT_LIFE_MS = 24 * HOUR_MS;

/** An idempotency key, whose it is, and a digest of the request that it came with. */
export interface Idempotency {
  readonly credential: string;
  readonly key: string;
  readonly fingerprint: string;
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
  #pruning: NodeJS.Timeout | undefined;

  constructor(
    private readonly database: Database,
    private readonly log: Log,
  ) {}

  onModuleInit(): void {
    this.#prune();
    this.#pruning = setInterval(() => this.#prune(), HOUR_MS);
  }

  onModuleDestroy(): void {
    clearInterval(this.#pruning);
  }

  async find<Answer>(idempotency: Idempotency | undefined): Promise<{ answer: Answer } | undefined> {
    if (!idempotency) return undefined;
    const { credential, key, fingerprint } = idempotency;
    const receipt = await this.database.read(receiptEntity).findOneBy({ credential, key });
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
    if (!idempotency) return;
    const receipt = {
      ...idempotency,
      answer: JSON.stringify({ answer }),
      expiresAtMs: Date.now() + RECEIPT_LIFE_MS,
    };
    await transaction.upsert(receiptEntity, [receipt]);
  }

  #prune(): void {
    const expired = { expiresAtMs: LessThan(Date.now()) };
    this.log.watch(
      this.database.write((transaction) => transaction.delete(receiptEntity, expired)),
      'pruning receipts',
    );
  }
}
