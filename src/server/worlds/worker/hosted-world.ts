import type { Situation } from '../../../engine/actions/situation.js';
import type { WorldHost } from '../../../engine/kernel/kernel.js';
import { describeThrown, refuse, type Failure } from '../../../engine/kernel/result.js';
import type { WorldContent } from '../../../engine/kernel/world-content.js';
import { HIDDEN } from '../../../engine/players/replication.js';
import type { World } from '../../../engine/world/world.js';
import type { Gauges } from '../threads/gauges.js';
import type { Answer, WorkerSettings, Reply, WorldReport, WorldRequest } from '../threads/messages.js';
import { EventPacker } from './event-packer.js';
import { Flusher } from './flusher.js';
import {
  answerQuery,
  batchJob,
  buildWorld,
  commandJob,
  mayAwaitFeatures,
  openingJob,
  type Job,
} from './jobs.js';
import type { Outbox } from './outbox.js';
import { Pacer } from './pacer.js';
import { PlayerLanes } from './player-lanes.js';

const CATCH_UP_MS = 5;
const NO_STANDING = JSON.stringify({ failures: [], lingering: [] });

/** What all the worlds of a worker share. */
export interface Surroundings {
  readonly content: WorldContent;
  readonly outbox: Outbox;
  readonly gauges: Gauges;
  readonly limits: WorkerSettings['limits'];
  readonly situation: Situation;
  /** Asks for a slice of the thread's time. */
  wake(world: HostedWorld): void;
  forget(world: HostedWorld): void;
}

interface QueuedJob {
  readonly request: number;
  readonly op: WorldRequest['op'];
  readonly job: Job;
  readonly mayWait?: boolean;
}

/** One world on its worker: its queue of requests, its wall clock, its events and its flushes. */
export class HostedWorld {
  readonly #events: EventPacker;
  readonly #queue: QueuedJob[] = [];
  /** Of writes that need no flush. They wait for the end of the slice, so that their events go as one. */
  readonly #replies: Reply[] = [];
  readonly #lanes = new PlayerLanes((act) => this.#guard(act));
  #world: World | undefined;
  #flusher: Flusher | undefined;
  #pacer: Pacer | undefined;
  #current: QueuedJob | undefined;
  /** What the current job waits for, or has just been given. */
  #holds: 'awaited' | { readonly failure: Failure | undefined } | undefined;
  #alarm: NodeJS.Timeout | undefined;
  #reportedStanding = NO_STANDING;
  #countedActors = 0;
  #isClosed = false;

  constructor(
    readonly handle: number,
    private readonly around: Surroundings,
  ) {
    this.#events = new EventPacker(around.content, (chunk, bytes) => {
      around.gauges.add('beats', 1);
      around.outbox.post({ op: 'events', handle, chunk }, bytes);
    });
  }

  get holdsFeatures(): boolean {
    return (this.#world?.header.holds.length ?? 0) > 0;
  }

  /** One in the middle of a request has nothing that it may flush. */
  get isFlushed(): boolean {
    return this.#current !== undefined || (this.#flusher?.isIdle ?? true);
  }

  /** A read is answered at once, between two commands. The rest take their turn. */
  accept(message: WorldRequest, request: number): void {
    this.#guard(() => {
      const world = this.#world;
      if (message.op === 'open') return this.#open(message, request);
      if (!world) return;
      if (message.op === 'read') {
        this.#pacer?.catchUp(performance.now() + CATCH_UP_MS);
        return this.#reply(request, answerQuery(world, message.query));
      }
      const job =
        message.op === 'batch'
          ? batchJob(world, message.commands, message.isOperator)
          : commandJob(world, message.command, message.isOperator);
      const proceed = (): void => {
        this.#queue.push({ request, op: message.op, job, mayWait: mayAwaitFeatures(message) });
        this.around.wake(this);
      };
      const pacer = this.#pacer;
      if (message.player === undefined || !pacer) return proceed();
      const earliness = (): number => {
        pacer.catchUp(performance.now() + CATCH_UP_MS);
        return world.earlinessOf(message.op === 'batch' ? message.commands[0] : message.command);
      };
      this.#lanes.enter(message.player, { earliness, proceed });
    });
  }

  reconcile(): void {
    this.#guard(() => {
      this.#pacer?.catchUp(performance.now() + CATCH_UP_MS);
      this.#world?.reconcile(this.around.situation);
      this.#reportStanding();
      this.requestFlush();
    });
  }

  requestFlush(): void {
    this.#flusher?.request();
    this.around.wake(this);
  }

  onHeld(failure: Failure | undefined): void {
    this.#holds = { failure };
    this.around.wake(this);
  }

  onFlushed(): void {
    this.#flusher?.confirm();
    this.around.wake(this);
  }

  /** Works until about `deadlineMs`, and asks for another slice if it needs one. */
  runSlice(deadlineMs: number): void {
    this.#guard(() => {
      this.#pacer?.catchUp(deadlineMs);
      if (this.#pacer?.takeFlushTurn()) this.#flusher?.request();
      while (this.#takeStep()) if (performance.now() >= deadlineMs) return this.#rest(0);
      this.#rest(this.#pacer?.sleepMs);
    });
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#alarm);
    this.#countActors(0);
    this.around.forget(this);
  }

  #open({ id, opening, lowered }: Extract<WorldRequest, { op: 'open' }>, request: number): void {
    const { content, limits, situation } = this.around;
    const host: WorldHost = {
      limits,
      onEvent: (event, actorClass) =>
        this.#events.add(event, this.#world?.sightOf(event) ?? HIDDEN, actorClass),
      vetoActor: (count) => this.#vetoActors(count + 1),
    };
    const built = buildWorld(id, opening, content, host, {
      maxBytes: limits.maxRecordingBytes,
      write: (step) => this.#report({ op: 'recorded', step }, step?.length),
    });
    const veto =
      built.ok &&
      opening.from === 'request' &&
      built.value.actorCount > 0 &&
      this.#vetoActors(built.value.actorCount);
    if (!built.ok || veto)
      return this.#finishOpening(request, built.ok ? refuse('too_large', String(veto)) : built);
    this.#world = built.value;
    this.#world.reconcile(situation);
    this.#queue.push({ request, op: 'open', job: openingJob(this.#world, opening, lowered) });
    this.around.wake(this);
  }

  /** Nothing is stored, and no time passes, until the world has opened well. */
  #finishOpening(request: number, answer: Answer): void {
    const world = this.#world;
    if (!answer.ok || !world) {
      this.#reply(request, answer);
      return this.close();
    }
    const { durable, clock } = world.header.settings;
    if (durable)
      this.#flusher = new Flusher(world, (flush, bytes) => this.#report({ op: 'flush', flush }, bytes));
    if (clock === 'Realtime')
      this.#pacer = new Pacer(
        world,
        () => performance.now(),
        (seconds) => this.#report({ op: 'lagged', seconds }),
      );
    this.#answerWrite(request, answer);
  }

  /** Moves the current job on to its next interlude. Returns whether there may be more to do at once. */
  #takeStep(): boolean {
    const holds = this.#holds;
    if (holds === 'awaited' || this.#isClosed) return false;
    const next = this.#current ? undefined : this.#queue[0];
    // Nothing is flushed during a request, so the writes before a long one go first.
    if (next?.op === 'batch' || next?.mayWait) this.#flusher?.flushIfDue();
    if (next?.mayWait && this.#flusher?.holdsReplies) return false;
    const current = (this.#current ??= this.#queue.shift());
    if (!current) return false;
    this.#holds = undefined;
    const progress = current.job.next(holds?.failure);
    if (holds) this.#reportStanding();
    if (progress.done) {
      this.#current = undefined;
      if (current.op !== 'open') this.#answerWrite(current.request, progress.value);
      else {
        this.#reportStanding();
        this.#finishOpening(current.request, progress.value);
      }
    } else if (progress.value.need === 'holds') {
      this.#holds = 'awaited';
      this.#report({ op: 'holds', holds: progress.value.holds, awaited: progress.value.awaited });
    }
    return true;
  }

  #rest(sleepMs: number | undefined): void {
    if (this.#isClosed) return;
    if (!this.#current) this.#flusher?.flushIfDue();
    clearTimeout(this.#alarm);
    if (sleepMs === 0) this.around.wake(this);
    else if (sleepMs !== undefined) this.#alarm = setTimeout(() => this.around.wake(this), sleepMs);
  }

  #answerWrite(request: number, answer: Answer): void {
    if (this.#flusher) this.#flusher.request({ request, answer });
    else this.#replies.push({ request, answer });
  }

  #reply(request: number, answer: Answer): void {
    this.#replies.push({ request, answer });
    this.#sendWaiting();
  }

  #reportStanding(): void {
    const standing = this.#world?.standing;
    const text = JSON.stringify(standing);
    if (!standing || text === this.#reportedStanding) return;
    this.#reportedStanding = text;
    this.#report({ op: 'standing', standing });
  }

  /** Events go first, so that whoever hears of something can already read its events. */
  #sendWaiting(): void {
    this.#events.flush();
    for (const reply of this.#replies.splice(0)) {
      const bytes = (reply.answer.ok && reply.answer.value?.length) || 0;
      this.around.outbox.post({ op: 'reply', handle: this.handle, reply }, bytes);
    }
  }

  #report(report: WorldReport, bytes?: number): void {
    this.#sendWaiting();
    this.around.outbox.post({ ...report, handle: this.handle }, bytes);
  }

  #vetoActors(count: number): string | undefined {
    const { gauges, limits } = this.around;
    if (gauges.total('actors') - this.#countedActors + count <= limits.maxActors) return undefined;
    return `The worlds of this server may hold ${limits.maxActors} actors together (--max-actors).`;
  }

  #countActors(count: number): void {
    this.around.gauges.add('actors', count - this.#countedActors);
    this.#countedActors = count;
  }

  /** Whatever a world throws stops that world alone. The watchdog learns here whom to blame for a stall. */
  #guard(act: () => void): void {
    if (this.#isClosed) return;
    const { gauges } = this.around;
    gauges.add('beats', 1);
    gauges.set('busyHandle', this.handle);
    try {
      act();
      this.#sendWaiting();
      if (!this.#isClosed) this.#countActors(this.#world?.actorCount ?? 0);
    } catch (thrown) {
      const error = { code: 'world_failed', message: describeThrown(thrown) };
      this.#report({ op: 'stopped', error, stack: thrown instanceof Error ? thrown.stack : undefined });
      this.close();
    } finally {
      gauges.set('busyHandle', 0);
    }
  }
}
