import { Injectable } from '@nestjs/common';
import type { Counter } from 'prom-client';
import { refuse, type Failure, type Refusal } from '../../engine/kernel/result.js';
import type { EventHistory } from '../events/event-history.js';
import { Config } from '../platform/config.js';
import { Receipts, type Idempotency } from '../platform/database/receipts.js';
import { RefusalError } from '../platform/errors.js';
import { flagOf } from '../platform/limits.js';
import { Log } from '../platform/log.js';
import { Metrics } from '../platform/operations/metrics.js';
import { Departures } from './departures.js';
import { HoldKeeper } from './hold-keeper.js';
import { Recordings } from './recordings/recordings.js';
import { Standings } from './standings.js';
import type { Answer, Flush, Reply, WorldReport, WorldRequest } from './threads/messages.js';
import { WorkerPool, type Culprit, type Tenancy, type Tenant } from './threads/worker-pool.js';
import { WorldHistories } from './world-histories.js';
import { WorldStore } from './world-store.js';

/** What every run needs. */
@Injectable()
export class RunServices {
  readonly lagSeconds: Counter;

  constructor(
    readonly config: Config,
    readonly log: Log,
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
  onFailure(error: Failure): void;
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
  readonly isOpening: boolean;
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
    if (this.#pending.size >= limit) {
      const detail = `${limit} requests are already waiting for this world (${flagOf('maxQueuedWrites')}). Try again shortly.`;
      return Promise.resolve(this.#outcome(refuse('rate_limited', detail)));
    }
    return new Promise((resolve) => {
      this.#pending.set((this.#lastRequest += 1), { resolve, idempotency, isOpening: request.op === 'open' });
      this.#tenancy.send({ ...request, handle: this.#tenancy.handle, request: this.#lastRequest });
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
    const leavesReceipt = pending?.idempotency && (answer.ok || !pending.isOpening);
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
    const { tokenSecret } = this.owner;
    this.services.store.write({ world: this.id, tokenSecret, change, receipts }).then(
      () => {
        this.#tenancy.send({ op: 'flushed', handle: this.#tenancy.handle });
        for (const { resolve, answer } of waiting) resolve(this.#outcome(answer));
      },
      (error: unknown) => {
        const refusal = this.services.log.explain(error);
        if (!this.#ending) this.owner.onFailure({ code: refusal.code, message: refusal.detail });
        // A world whose first flush failed was never made, so it has not stopped.
        for (const { resolve, isOpening } of waiting)
          resolve(this.#outcome({ ok: false, error: isOpening ? refusal : (this.#ending ?? refusal) }));
      },
    );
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
