import { Injectable } from '@nestjs/common';
import type { Counter } from 'prom-client';
import { refuse, type Failure, type Refusal, type Refused } from '../../engine/kernel/result.js';
import type { EventHistory } from '../events/event-history.js';
import { Config } from '../platform/config.js';
import { Database } from '../platform/database/database.js';
import { Receipts, type Idempotency } from '../platform/database/receipts.js';
import { ShortageError } from '../platform/database/shortage.js';
import { RefusalError } from '../platform/errors.js';
import { flagOf } from '../platform/limits.js';
import { Log } from '../platform/log.js';
import { Metrics } from '../platform/operations/metrics.js';
import { Departures } from './departures.js';
import { FencedOutError } from './fences.js';
import { HoldKeeper } from './hold-keeper.js';
import { Recordings } from './recordings/recordings.js';
import { Standings } from './standings.js';
import type { Answer, Flush, Reply, WorldReport, WorldRequest } from './threads/messages.js';
import { WorkerPool, type Culprit, type Tenancy, type Tenant } from './threads/worker-pool.js';
import { WorldHistories } from './world-histories.js';
import { WorldStore, type WorldWrite } from './world-store.js';

/** What every run needs. */
@Injectable()
export class RunServices {
  readonly lagSeconds: Counter;

  constructor(
    readonly config: Config,
    readonly log: Log,
    readonly database: Database,
    readonly receipts: Receipts,
    readonly pool: WorkerPool,
    readonly store: WorldStore,
    readonly histories: WorldHistories,
    readonly holds: HoldKeeper,
    readonly standings: Standings,
    readonly departures: Departures,
    readonly recordings: Recordings,
    metrics: Metrics,
  ) {
    this.lagSeconds = metrics.counter(
      'world_lag_seconds_total',
      'Time that overloaded realtime worlds have lost by slowing down.',
    );
  }
}

export interface RunOwner {
  readonly tokenSecret: string;
  readonly durable: boolean;
  readonly fence: number | undefined;
  onFailure(error: Failure): void;
  /** Another process has taken the world. */
  onFencedOut(): void;
  /** Writes have run in the world that the disk has no room for. */
  onWritesRefused(refusal: Refusal): void;
  /** The world did nothing wrong, and is lost with its worker. `isExplained`: another world was to blame. */
  onEviction(cause: string, isExplained: boolean): void;
}

export interface Outcome {
  readonly answer: Answer;
  /** Where the world's stream stood when it answered. */
  readonly position: number;
}

interface Pending {
  readonly resolve: (outcome: Outcome) => void;
  readonly idempotency: Idempotency | undefined;
  readonly kind: 'read' | 'write' | 'creation' | 'load';
}

type Answered = Pending & { readonly answer: Answer };

function kindOf(request: WorldRequest): Pending['kind'] {
  if (request.op === 'open') return request.opening.from === 'storage' ? 'load' : 'creation';
  return request.op === 'read' ? 'read' : 'write';
}

function isWrite({ kind }: Pending): boolean {
  return kind === 'write' || kind === 'creation';
}

export function refuseLongQueue(limit: number): Refused {
  return refuse(
    'rate_limited',
    `${limit} requests are already waiting for this world (${flagOf('maxQueuedWrites')}). Try again shortly.`,
  );
}

/** One load of one world on one worker, as the control plane sees it. */
export class WorldRun implements Tenant {
  readonly history: EventHistory;
  readonly #tenancy: Tenancy;
  readonly #pending = new Map<number, Pending>();
  #lastRequest = 0;
  #ending: Refusal | undefined;

  constructor(
    private readonly id: string,
    private readonly services: RunServices,
    private readonly owner: RunOwner,
  ) {
    this.history = services.histories.open();
    this.#tenancy = services.pool.admit(this);
  }

  /** A durable world answers a write only once it is on disk, with its receipt. */
  ask(request: WorldRequest, idempotency?: Idempotency): Promise<Outcome> {
    const limit = this.services.config.limits.maxQueuedWrites;
    if (this.#ending) return Promise.resolve(this.#outcome({ ok: false, error: this.#ending }));
    const kind = kindOf(request);
    // Before it runs, since undoing it would take a load.
    const shortage = kind === 'write' && this.owner.durable && this.services.database.shortage.refusal;
    if (shortage) return Promise.resolve(this.#outcome({ ok: false, error: shortage }));
    if (this.#pending.size >= limit) return Promise.resolve(this.#outcome(refuseLongQueue(limit)));
    return new Promise((resolve) => {
      this.#pending.set((this.#lastRequest += 1), { resolve, idempotency, kind });
      this.#tenancy.send(
        Object.assign({ handle: this.#tenancy.handle, request: this.#lastRequest }, request),
      );
    });
  }

  /** Refuses what still waits for the world, and tells its subscribers. What is already being flushed is still answered. */
  end(forRequests: Refusal, forSubscribers: Refusal = forRequests): void {
    if (this.#ending) return;
    this.#ending = forRequests;
    this.#tenancy.leave();
    for (const { resolve } of this.#pending.values())
      resolve(this.#outcome({ ok: false, error: forRequests }));
    this.#pending.clear();
    this.services.histories.end(this.history, new RefusalError(forSubscribers));
    this.services.standings.report(this.id, undefined);
  }

  onReport(report: WorldReport): void {
    const { services } = this;
    switch (report.op) {
      case 'events':
        services.histories.append(this.history, report.chunk);
        return services.departures.findIn(this.id, report.chunk);
      case 'reply':
        return this.#answerAtOnce(report.reply);
      case 'flush':
        return this.#store(report.flush);
      case 'standing':
        return services.standings.report(this.id, report.standing);
      case 'recorded':
        return services.recordings.append(this.id, report.step);
      case 'lagged':
        return services.lagSeconds.inc(report.seconds);
      case 'holds': {
        const { handle } = this.#tenancy;
        const taking = services.holds.take(this.id, report.holds, report.awaited);
        return services.log.watch(
          taking.then((failure) => this.#tenancy.send({ op: 'held', handle, failure })),
          'taking holds',
        );
      }
      case 'stopped':
        services.log.pino.error({ world: this.id, stack: report.stack }, 'a world threw');
        return this.owner.onFailure(report.error);
    }
  }

  onWorkerLost(cause: string, culprit: Culprit): void {
    if (culprit === 'this')
      this.owner.onFailure({ code: 'worker_lost', message: `Its worker thread ${cause} while running it.` });
    else this.owner.onEviction(cause, culprit === 'another');
  }

  #answerAtOnce({ request, answer }: Reply): void {
    const pending = this.#take(request);
    // A world that was never made leaves no trace, so that the same key can be used to try again.
    const leavesReceipt = pending?.idempotency && (answer.ok || pending.kind !== 'creation');
    if (leavesReceipt) this.services.receipts.keepInMemory({ idempotency: pending.idempotency, answer });
    pending?.resolve(this.#outcome(answer));
  }

  #store({ replies, ...change }: Flush): void {
    const waiting = replies.flatMap(({ request, answer }) => {
      const pending = this.#take(request);
      return pending ? [{ ...pending, answer }] : [];
    });
    const receipts = waiting.flatMap(({ idempotency, answer }) =>
      idempotency ? [{ idempotency, answer }] : [],
    );
    const { tokenSecret, fence } = this.owner;
    this.#write({ world: this.id, fence, tokenSecret, change, receipts }, waiting);
  }

  #write(write: WorldWrite, waiting: readonly Answered[]): void {
    this.services.store.write(write).then(
      () => {
        this.#tenancy.send({ op: 'flushed', handle: this.#tenancy.handle });
        for (const { resolve, answer } of waiting) resolve(this.#outcome(answer));
      },
      (error: unknown) => {
        const isShortage = error instanceof ShortageError;
        const holdsWrites = [...waiting, ...this.#pending.values()].some(isWrite);
        if (isShortage && !holdsWrites && !this.#ending) return this.#awaitRoom(write, waiting);
        const refusal = this.services.log.explain(error);
        if (error instanceof FencedOutError) this.owner.onFencedOut();
        else if (!this.#ending && isShortage) this.owner.onWritesRefused(refusal);
        else if (!this.#ending) this.owner.onFailure({ code: refusal.code, message: refusal.detail });
        // A world whose first flush failed was never made, so it has not stopped.
        for (const { resolve, kind } of waiting) {
          const cause = isShortage || kind !== 'write' ? refusal : (this.#ending ?? refusal);
          resolve(this.#outcome({ ok: false, error: cause }));
        }
      },
    );
  }

  /** Nobody was promised what is in this flush, so the world runs on. It sends no other until this one is stored. */
  #awaitRoom(write: WorldWrite, loads: readonly Answered[]): void {
    for (const { resolve, answer } of loads) resolve(this.#outcome(answer));
    void this.services.database.shortage.over.then(() => this.#ending ?? this.#write(write, []));
  }

  #take(request: number): Pending | undefined {
    const pending = this.#pending.get(request);
    this.#pending.delete(request);
    return pending;
  }

  #outcome(answer: Answer): Outcome {
    return { answer, position: this.history.head };
  }
}
