import { refuse, type Failure, type Refusal } from '../../engine/kernel/result.js';
import type { IdleWorldView } from '../../protocol/worlds/views.js';
import type { Idempotency } from '../platform/database/receipts.js';
import { ShortageError } from '../platform/database/shortage.js';
import { RefusalError } from '../platform/errors.js';
import { FencedOutError, refuseMoving } from './fences.js';
import type { Answer, Opening } from './threads/messages.js';
import { WorldRun, type RunOwner, type RunServices } from './world-run.js';
import { featuresIn } from './world-store.js';

const MOST_UNEXPLAINED_EVICTIONS = 3;
const EVICTION_MEMORY_MS = 300_000;

export type WorldStatus = 'Creating' | 'Loading' | 'Running' | 'Stopped' | 'Deleting';

export interface Directory {
  /** `recorded` are the features that a stored world has used. */
  lowered(recorded: readonly string[]): readonly string[];
  /** Takes the world off the list, and drops its holds. */
  remove(entry: WorldEntry): void;
  /** Takes it off this process's list, while it lives on in storage. */
  surrender(entry: WorldEntry): void;
}

/** One world's life on this server, from its creation or the start to its deletion, across any number of runs. */
export class WorldEntry implements RunOwner {
  fence: number | undefined;
  #hasLeft = false;
  #run: WorldRun | undefined;
  #error: Failure | null = null;
  #loading: Promise<Answer> | undefined;
  #unexplainedEvictionsMs: number[] = [];
  /** Why the present run lost its worker, if it did. */
  #eviction: string | undefined;
  #undoing: { readonly refusal: Refusal; readonly done: Promise<unknown> } | undefined;

  constructor(
    readonly id: string,
    public status: WorldStatus,
    public durable: boolean,
    readonly tokenSecret: string,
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

  /** The load that takes back what a full disk refused, while there is one. */
  get undoing(): Promise<unknown> | undefined {
    return this.#undoing?.done;
  }

  /** Throws unless it is running. */
  get run(): WorldRun {
    if (this.status === 'Running' && this.#run) return this.#run;
    if (this.status === 'Stopped') throw new RefusalError(this.#refuseStopped());
    throw new RefusalError(this.#undoing?.refusal ?? this.#refuseLoading());
  }

  async create(opening: Opening, idempotency: Idempotency | undefined): Promise<Answer> {
    if (this.#hasLeft) return { ok: false, error: refuseMoving(this.id) };
    let answer: Answer;
    do answer = await this.#open(opening, [], idempotency);
    while (!answer.ok && this.#eviction !== undefined && this.status === 'Creating');
    if (answer.ok) {
      this.durable = (JSON.parse(answer.value ?? '') as { durable: boolean }).durable;
      if (this.status !== 'Creating') return answer;
      this.status = 'Running';
      if (this.#eviction !== undefined) this.#moveOn(this.#eviction);
      return answer;
    }
    this.#run?.end(answer.error);
    this.status = 'Deleting';
    this.directory.remove(this);
    return answer;
  }

  /** From its records. Those who ask while it is loading share the outcome. */
  load(): Promise<Answer> {
    if (this.#hasLeft) return Promise.resolve({ ok: false, error: refuseMoving(this.id) });
    if (!this.durable) return Promise.resolve({ ok: false, error: this.#refuseStopped() });
    return (this.#loading ??= this.#load().finally(() => (this.#loading = undefined)));
  }

  async delete(idempotency: Idempotency | undefined): Promise<void> {
    const { database, store, receipts } = this.services;
    const receipt = idempotency && { idempotency, answer: { ok: true } };
    const shortage = this.durable && database.shortage.refusal;
    if (shortage) throw new RefusalError(shortage);
    const wasStopped = this.status === 'Stopped';
    this.status = 'Deleting';
    this.#run?.end(refuse('not_found', `The world "${this.id}" was deleted.`).error);
    try {
      // In a cluster, a repeat may reach any process.
      if (this.durable || (receipt && database.isShared))
        await store.write({
          world: this.id,
          fence: this.fence,
          change: 'delete',
          receipts: receipt ? [receipt] : [],
        });
      else if (receipt) receipts.keepInMemory(receipt);
    } catch (error) {
      // A load that the deletion cut short has to end before another can begin.
      await this.#loading;
      if (!this.durable) this.directory.remove(this);
      else if (wasStopped) this.status = 'Stopped';
      // In a cluster the load lasts for as long as the database is out of reach.
      else if (database.isShared) void this.load();
      else await this.load();
      throw error;
    }
    this.directory.remove(this);
  }

  /** Ends it here for good. What waits for it has not been stored, and is told to try again. */
  leave(): void {
    this.#hasLeft = true;
    this.status = 'Deleting';
    this.#run?.end(refuseMoving(this.id), this.#refuseOldCursors());
  }

  onFencedOut(): void {
    this.directory.surrender(this);
  }

  onFailure(error: Failure): void {
    if (this.status === 'Deleting') return;
    this.services.log.pino.warn({ world: this.id, error }, 'a world stopped');
    this.#error = error;
    const refusal = this.#refuseStopped();
    this.status = 'Stopped';
    this.#run?.end(refusal);
  }

  onWritesRefused(refusal: Refusal): void {
    // One that is being made is not kept at all.
    if (this.status !== 'Running') return;
    this.#run?.end(refusal, this.#refuseOldCursors());
    this.#undoing = { refusal, done: this.load().finally(() => (this.#undoing = undefined)) };
  }

  onEviction(cause: string, isExplained: boolean): void {
    // With nobody to blame, the same worlds could bring down one worker after another.
    if (!isExplained && this.#countUnexplainedEviction() > MOST_UNEXPLAINED_EVICTIONS)
      return this.onFailure({ code: 'worker_lost', message: `Its worker thread ${cause}.` });
    this.#eviction = cause;
    // One that is being opened starts over when its opening ends.
    if (this.status === 'Running') this.#moveOn(cause);
    else this.#run?.end(this.#refuseLoading());
  }

  #countUnexplainedEviction(): number {
    const now = performance.now();
    const recent = this.#unexplainedEvictionsMs.filter((time) => now - time < EVICTION_MEMORY_MS);
    this.#unexplainedEvictionsMs = [...recent, now];
    return this.#unexplainedEvictionsMs.length;
  }

  /** After the loss of its worker, a durable world is loaded again and any other ends. */
  #moveOn(cause: string): void {
    if (!this.durable) {
      this.status = 'Deleting';
      const detail = `The world "${this.id}" was not durable, and ended when its worker thread ${cause}.`;
      this.#run?.end({ code: 'not_found', detail });
      return this.directory.remove(this);
    }
    this.#run?.end(this.#refuseLoading(), this.#refuseOldCursors());
    void this.load();
  }

  async #load(): Promise<Answer> {
    this.status = 'Loading';
    this.#error = null;
    let answer: Answer;
    do answer = await this.#openStored();
    while (this.#eviction !== undefined && this.#isLoading());
    if (answer.ok && this.#isLoading()) this.status = 'Running';
    if (answer.ok || !this.#isLoading()) return answer;
    this.onFailure({ code: answer.error.code, message: answer.error.detail });
    return { ok: false, error: this.#refuseStopped() };
  }

  #isLoading(): boolean {
    return this.status === 'Loading';
  }

  async #openStored(): Promise<Answer> {
    const { database, store, log } = this.services;
    this.#eviction = undefined;
    try {
      const stored = await store.read({ world: this.id, fence: this.fence });
      // A deletion whose commit was never answered may have been stored after all.
      if (!stored && this.#isLoading()) {
        this.status = 'Deleting';
        this.directory.remove(this);
      }
      const recorded =
        stored && this.#isLoading() && (await this.services.holds.regain(this.id, featuresIn(stored.header)));
      if (this.#hasLeft) return { ok: false, error: refuseMoving(this.id) };
      if (!recorded || !this.#isLoading()) return refuse('not_found', `The world "${this.id}" was deleted.`);
      return await this.#open({ from: 'storage', ...stored }, recorded);
    } catch (error) {
      if (error instanceof FencedOutError) this.onFencedOut();
      if (error instanceof ShortageError && this.#isLoading())
        return database.shortage.over.then(() => this.#openStored());
      return { ok: false, error: log.explain(error) };
    }
  }

  async #open(opening: Opening, recorded: readonly string[], idempotency?: Idempotency): Promise<Answer> {
    this.#eviction = undefined;
    this.#run = new WorldRun(this.id, this.services, this);
    const request = { op: 'open', id: this.id, opening, lowered: this.directory.lowered(recorded) } as const;
    const { answer } = await this.#run.ask(request, idempotency);
    if (answer.ok && !this.#hasLeft) this.services.recordings.keep(this.id, this.fence);
    return answer;
  }

  #refuseOldCursors(): Refusal {
    return {
      code: 'cursor_expired',
      detail: `The world "${this.id}" is being loaded again. Take a new snapshot.`,
    };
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
