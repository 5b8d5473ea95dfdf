import { refuse, type Failure, type Refusal } from '../../engine/kernel/result.js';
import type { IdleWorldView } from '../../protocol/worlds/views.js';
import type { Idempotency } from '../platform/database/receipts.js';
import { RefusalError } from '../platform/errors.js';
import type { Answer, Opening } from './threads/messages.js';
import { WorldRun, type RunOwner, type RunServices } from './world-run.js';

const MOST_EVICTIONS = 3;
const EVICTION_MEMORY_MS = 300_000;

export type WorldStatus = 'Creating' | 'Loading' | 'Running' | 'Stopped' | 'Deleting';

export interface Directory {
  lowered(): readonly string[];
  /** Takes the world off the list, and drops its holds. */
  remove(entry: WorldEntry): void;
}

/** One world's life on this server, from its creation or the start to its deletion, across any number of runs. */
export class WorldEntry implements RunOwner {
  #run: WorldRun | undefined;
  #error: Failure | null = null;
  #loading: Promise<Answer> | undefined;
  #evictionsMs: number[] = [];

  constructor(
    readonly id: string,
    public status: WorldStatus,
    private durable: boolean,
    private readonly services: RunServices,
    private readonly directory: Directory,
  ) {}

  get isListed(): boolean {
    return this.status !== 'Creating' && this.status !== 'Deleting';
  }

  get idleView(): IdleWorldView {
    return {
      id: this.id,
      status: this.status === 'Stopped' ? 'Stopped' : 'Loading',
      durable: this.durable,
      error: this.#error,
    };
  }

  /** Throws unless it is running. */
  get run(): WorldRun {
    if (this.status === 'Running' && this.#run) return this.#run;
    throw new RefusalError(this.status === 'Stopped' ? this.#refuseStopped() : this.#refuseLoading());
  }

  async create(opening: Opening, idempotency: Idempotency | undefined): Promise<Answer> {
    const answer = await this.#open(opening, idempotency);
    if (answer.ok) {
      this.durable = (JSON.parse(answer.value ?? '') as { durable: boolean }).durable;
      if (this.status === 'Creating') this.status = 'Running';
      return answer;
    }
    this.#run?.end(answer.error);
    this.status = 'Deleting';
    this.directory.remove(this);
    return answer;
  }

  /** From its records. Those who ask while it is loading share the outcome. */
  load(): Promise<Answer> {
    if (!this.durable) return Promise.resolve({ ok: false, error: this.#refuseStopped() });
    return (this.#loading ??= this.#load().finally(() => (this.#loading = undefined)));
  }

  async delete(idempotency: Idempotency | undefined): Promise<void> {
    const { store, receipts } = this.services;
    const receipt = idempotency && { idempotency, answer: { ok: true } };
    this.status = 'Deleting';
    this.#run?.end(refuse('not_found', `The world "${this.id}" was deleted.`).error);
    try {
      if (this.durable)
        await store.write({ world: this.id, change: 'delete', receipts: receipt ? [receipt] : [] });
      else if (receipt) receipts.keepInMemory(receipt);
    } catch (error) {
      this.status = 'Stopped';
      this.#error = {
        code: 'storage_unavailable',
        message: 'It was being deleted, and the database refused.',
      };
      throw error;
    }
    this.directory.remove(this);
  }

  onFailure(error: Failure): void {
    if (this.status === 'Deleting') return;
    this.services.log.pino.warn({ world: this.id, error }, 'a world stopped');
    this.#error = error;
    const refusal = this.#refuseStopped();
    this.status = 'Stopped';
    this.#run?.end(refusal);
  }

  onEviction(cause: string): void {
    const now = performance.now();
    this.#evictionsMs = [...this.#evictionsMs.filter((time) => now - time < EVICTION_MEMORY_MS), now];
    if (this.status !== 'Running' || (this.durable && this.#evictionsMs.length > MOST_EVICTIONS)) {
      return this.onFailure({ code: 'worker_lost', message: `Its worker thread ${cause}.` });
    }
    if (!this.durable) {
      this.status = 'Deleting';
      this.#run?.end(
        refuse(
          'not_found',
          `The world "${this.id}" was not durable, and ended when its worker thread ${cause}.`,
        ).error,
      );
      return this.directory.remove(this);
    }
    const expiry = refuse(
      'cursor_expired',
      `The world "${this.id}" is being loaded again. Take a new snapshot.`,
    );
    this.#run?.end(this.#refuseLoading(), expiry.error);
    void this.load();
  }

  async #load(): Promise<Answer> {
    this.status = 'Loading';
    this.#error = null;
    const isLoading = (): boolean => this.status === 'Loading';
    let answer: Answer;
    try {
      const stored = await this.services.store.read(this.id);
      answer =
        stored && isLoading()
          ? await this.#open({ from: 'storage', ...stored })
          : refuse('not_found', `The world "${this.id}" was deleted.`);
    } catch (error) {
      answer = { ok: false, error: this.services.log.explain(error) };
    }
    if (answer.ok && isLoading()) this.status = 'Running';
    if (answer.ok || !isLoading()) return answer;
    this.onFailure({ code: answer.error.code, message: answer.error.detail });
    return { ok: false, error: this.#refuseStopped() };
  }

  async #open(opening: Opening, idempotency?: Idempotency): Promise<Answer> {
    this.#run = new WorldRun(this.id, this.services, this);
    return (
      await this.#run.ask(
        { op: 'open', id: this.id, opening, lowered: this.directory.lowered() },
        idempotency,
      )
    ).answer;
  }

  #refuseLoading(): Refusal {
    return { code: 'not_ready', detail: `The world "${this.id}" is being loaded. Try again shortly.` };
  }

  #refuseStopped(): Refusal {
    const cure = this.durable
      ? `POST /v1/worlds/${this.id}/reload loads it again from its records.`
      : 'It is not durable, so it can only be deleted.';
    const detail =
      this.status === 'Creating'
        ? `The world "${this.id}" broke as it was being made, and was not kept`
        : `The world "${this.id}" has stopped`;
    return {
      code: 'world_stopped',
      detail: `${detail}: ${this.#error?.message}${this.status === 'Creating' ? '' : ` ${cure}`}`,
      error: this.#error,
    };
  }
}
