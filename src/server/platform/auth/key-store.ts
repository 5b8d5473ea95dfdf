import { createHash, randomBytes } from 'node:crypto';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { EntitySchema } from 'typeorm';
import { compareNames } from '../../../engine/kernel/names.js';
import type { IssuedKey, Key } from '../../../protocol/keys.js';
import type { Role } from '../../../protocol/route.js';
import { Config } from '../config.js';
import { primary, textColumn } from '../database/columns.js';
import { Database, type Commit } from '../database/database.js';
import type { Topic } from '../database/notices.js';
import { Receipts, type Idempotency } from '../database/receipts.js';
import { Emitter } from '../../../engine/kernel/emitter.js';
import { refusal } from '../errors.js';
import { flagOf } from '../limits.js';
import { Caller } from './caller.js';

interface KeyRow extends Key {
  readonly hash: string;
}

export const keyEntity = new EntitySchema<KeyRow>({
  name: 'api_keys',
  columns: {
    id: primary(textColumn('id')),
    name: textColumn('name'),
    role: textColumn('role'),
    hash: textColumn('hash'),
    createdAt: textColumn('created_at'),
  },
});

// Stored keys are 256 random bits, so a slow hash would add nothing.
function hashOf(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}

@Injectable()
export class KeyStore implements OnModuleInit {
  readonly added = new Emitter();
  readonly #rows = new Map<string, KeyRow>();
  readonly #callersByHash = new Map<string, Caller>();
  readonly #issued: Topic<KeyRow>;
  readonly #revoked: Topic<KeyRow>;

  constructor(
    private readonly config: Config,
    private readonly database: Database,
    private readonly receipts: Receipts,
  ) {
    this.#issued = database.notices.topic('key issued', (row) => {
      this.#remember(row);
      this.added.emit();
    });
    this.#revoked = database.notices.topic('key revoked', (row) => this.#forget(row));
  }

  get isEmpty(): boolean {
    return this.#callersByHash.size === 0;
  }

  async onModuleInit(): Promise<void> {
    for (const row of await this.database.read(keyEntity).find()) this.#remember(row);
    const { adminKey } = this.config;
    if (adminKey) this.#callersByHash.set(hashOf(adminKey), new Caller('admin', 'admin', 'admin'));
  }

  find(secret: string): Caller | undefined {
    return this.#callersByHash.get(hashOf(secret));
  }

  callerOf(id: string): Caller | undefined {
    if (id === 'admin') return this.config.adminKey ? this.find(this.config.adminKey) : undefined;
    return this.#callersByHash.get(this.#rows.get(id)?.hash ?? '');
  }

  has(id: string): boolean {
    return id === 'admin' ? Boolean(this.config.adminKey) : this.#rows.has(id);
  }

  list(): Key[] {
    const keys = Array.from(this.#rows.values(), ({ id, name, role, createdAt }) => ({
      id,
      name,
      role,
      createdAt,
    }));
    return keys.sort((a, b) => compareNames(a.id, b.id));
  }

  issue(name: string, role: Role, idempotency?: Idempotency): Promise<IssuedKey> {
    return this.database.takeTurn((commit) => this.#issue(commit, name, role, idempotency));
  }

  /** Nothing if there is a key by its turn, which a process that started at the same time may have made. */
  issueFirst(): Promise<IssuedKey | undefined> {
    return this.database.takeOwnTurn(async (commit) =>
      this.isEmpty ? this.#issue(commit, 'first-admin', 'admin', undefined) : undefined,
    );
  }

  revoke(id: string, idempotency: Idempotency | undefined): Promise<void> {
    return this.database.takeTurn(async (commit) => {
      if (await this.receipts.find(idempotency)) return;
      const row = this.#rows.get(id);
      // The id is not repeated, in case it is a secret that was pasted by mistake.
      if (!row) throw refusal('not_found', 'No key has that id. GET /v1/keys lists them.');
      await commit(async (transaction) => {
        await transaction.delete(keyEntity, { id });
        await this.receipts.keep(transaction, idempotency, null);
      }, this.#revoked(row));
    });
  }

  async #issue(
    commit: Commit,
    name: string,
    role: Role,
    idempotency: Idempotency | undefined,
  ): Promise<IssuedKey> {
    const earlier = await this.receipts.find<string>(idempotency);
    if (earlier) {
      const detail = `This request already made ${earlier.answer}. If its secret was lost, delete it and make another.`;
      throw refusal('already_issued', detail, { id: earlier.answer });
    }
    const limit = this.config.limits.maxKeys;
    if (this.#rows.size >= limit)
      throw refusal('too_large', `A server may have ${limit} keys (${flagOf('maxKeys')}). Delete one first.`);
    const secret = `gp_${randomBytes(32).toString('base64url')}`;
    const key = {
      id: `key-${randomBytes(8).toString('hex')}`,
      name,
      role,
      createdAt: new Date().toISOString(),
    };
    const row = { ...key, hash: hashOf(secret) };
    await commit(async (transaction) => {
      await transaction.insert(keyEntity, [row]);
      await this.receipts.keep(transaction, idempotency, key.id);
    }, this.#issued(row));
    return { ...key, key: secret };
  }

  #forget({ id, hash }: KeyRow): void {
    const caller = this.#callersByHash.get(hash);
    this.#rows.delete(id);
    this.#callersByHash.delete(hash);
    caller?.revoke();
  }

  #remember(row: KeyRow): void {
    this.#rows.set(row.id, row);
    this.#callersByHash.set(row.hash, new Caller(row.id, row.name, row.role));
  }
}
