import pg from 'pg';
import { Emitter } from '../../../engine/kernel/emitter.js';
import type { PostgresAddress } from './postgres.js';

/** A connection outside the pools, for what lasts as long as it does: advisory locks, and LISTEN. */
export class Session {
  readonly notified = new Emitter<string>();
  readonly ended = new Emitter();
  readonly #client: pg.Client;
  #hasEnded = false;

  /** A statement that takes longer than `timeoutMs` ends the session. */
  constructor({ url, name }: PostgresAddress, timeoutMs: number) {
    this.#client = new pg.Client({
      connectionString: url,
      application_name: name,
      keepAlive: true,
      connectionTimeoutMillis: timeoutMs,
      query_timeout: timeoutMs,
    });
    this.#client.on('error', () => this.end()).on('end', () => this.end());
    this.#client.on('notification', ({ payload = '' }) => this.notified.emit(payload));
  }

  get hasEnded(): boolean {
    return this.#hasEnded;
  }

  async open(): Promise<void> {
    await this.#orEnd(this.#client.connect());
  }

  async query<Row extends object>(statement: string, values?: unknown[]): Promise<Row[]> {
    return (await this.#orEnd(this.#client.query<Row>(statement, values))).rows;
  }

  end(): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    this.#client.end().catch(() => undefined);
    this.ended.emit();
  }

  async #orEnd<Value>(work: Promise<Value>): Promise<Value> {
    try {
      return await work;
    } catch (error) {
      this.end();
      throw error;
    }
  }
}
