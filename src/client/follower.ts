import type { Problem } from '../protocol/problems.js';
import { isTransient, ProblemError } from './errors.js';
import type { Link, LinkUser } from './link.js';
import { backoffMs } from './retry.js';
import type { Settings } from './settings.js';
import type { EventsUpdate, MessagePayload, MessageReply, Update } from './stream-types.js';

export interface Receiver {
  onStart(cursor: string): void;
  onUpdate(update: Update): void;
  onFailure(error: Error): void;
}

/** Keeps one subscription alive on the server, from the last cursor that it passed on. */
export class Follower implements LinkUser {
  readonly stream: string;
  #cursor: string | undefined;
  #hasGap = false;
  #isPaused = false;
  /** Batches count only after the latest request's acknowledgement: earlier ones are of a replaced subscription. */
  #isLive = false;
  #turn = 0;
  #failures = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly link: Link,
    private readonly settings: Settings,
    private readonly request: MessagePayload<'subscribe'>,
    private readonly receiver: Receiver,
  ) {
    this.stream = request.stream;
    this.#cursor = request.after;
  }

  onConnect(): void {
    const turn = this.#nextTurn();
    if (this.#isPaused) return;
    const mode = this.#hasGap ? 'CurrentAndFuture' : this.request.mode;
    const request = { ...this.request, mode, after: this.#cursor };
    this.link.emit<MessageReply<'subscribe'>>('subscribe', request, (reply) => {
      if (turn !== this.#turn) return;
      if (reply.ok) this.#start(reply);
      else this.#recover(reply.error);
    });
  }

  onRefused(error: Error): void {
    this.receiver.onFailure(error);
  }

  onEvents(batch: Omit<EventsUpdate, 'type'>): void {
    if (!this.#isLive) return;
    this.#cursor = batch.cursor;
    this.#failures = 0;
    this.receiver.onUpdate({ type: 'events', ...batch });
  }

  onUnsubscribed(problem: Problem): void {
    if (this.#isLive) this.#recover(problem);
  }

  /** The server's history keeps what comes meanwhile. */
  pause(): void {
    if (this.#isPaused) return;
    this.#isPaused = true;
    this.#nextTurn();
    this.link.emit('unsubscribe', { stream: this.stream });
  }

  resume(): void {
    if (!this.#isPaused) return;
    this.#isPaused = false;
    this.onConnect();
  }

  #start({ cursor, snapshot }: MessageReply<'subscribe'>): void {
    const afterGap = this.#hasGap;
    this.#cursor = cursor;
    this.#hasGap = false;
    this.#isLive = true;
    this.receiver.onStart(cursor);
    if (snapshot) this.receiver.onUpdate({ type: 'snapshot', snapshot, cursor, afterGap });
  }

  #recover(problem: Problem): void {
    this.#nextTurn();
    const error = new ProblemError(problem);
    if (error.code === 'cursor_expired') {
      this.#cursor = undefined;
      this.#hasGap = true;
    } else if (!isTransient(error)) return this.receiver.onFailure(error);
    this.#timer = setTimeout(() => this.onConnect(), backoffMs(this.settings.retry, (this.#failures += 1)));
  }

  #nextTurn(): number {
    clearTimeout(this.#timer);
    this.#isLive = false;
    return (this.#turn += 1);
  }
}
