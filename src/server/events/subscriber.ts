import { toProblem } from '../../protocol/problems.js';
import { DEFAULT_PAGE_SIZE } from '../../protocol/queries.js';
import { HEARTBEAT_SECONDS } from '../../protocol/streams.js';
import type { StopListening } from '../../engine/kernel/emitter.js';
import { RefusalError } from '../platform/errors.js';
import { cutOff, queuedBytes, queuedPackets, type Connection } from '../platform/socket/connection.js';
import type { Audience, Member } from './audience.js';
import type { EventFilter } from './event-filter.js';
import type { EventHistory } from './event-history.js';

const MOST_QUEUED_PACKETS = 256;
const LAST_WORDS_MS = 2000;

export interface Following {
  readonly stream: string;
  readonly history: EventHistory;
  readonly filter: EventFilter;
  readonly maxQueuedBytes: number;
  audience(): Audience;
  onCutOff(): void;
  onStreamOver(): void;
}

/**
 * One socket's subscription to one stream. At the head it is served with its audience. When it cannot keep
 * up, nothing more is queued for it: it reads from history at its own pace, until it is back or history has moved on.
 */
export class Subscriber implements Member {
  #stop: StopListening = () => undefined;

  constructor(
    readonly connection: Connection,
    private readonly following: Following,
  ) {}

  get viewer(): number | undefined {
    return this.following.filter.viewer;
  }

  hasRoomFor(bytes: number): boolean {
    const packets = queuedPackets(this.connection).length;
    return (
      packets === 0 ||
      (packets < MOST_QUEUED_PACKETS && queuedBytes(this.connection) + bytes <= this.following.maxQueuedBytes)
    );
  }

  /** Sends what follows `after` for as long as the socket takes it at once. */
  follow(after: number): void {
    const { stream, history, filter } = this.following;
    if (this.#endIfExpired(after)) return;
    if (after > history.head) return this.#awaitHead(after);
    let position = after;
    while (position < history.head) {
      if (queuedPackets(this.connection).length > 0) return this.fallBehind(position);
      const read = history.read(position, filter, DEFAULT_PAGE_SIZE);
      position = read.position;
      if (read.events.length > 0)
        this.connection.emit('events', { stream, events: read.events, cursor: history.cursorAt(position) });
    }
    const audience = this.following.audience();
    audience.add(this);
    this.#stop = () => audience.remove(this);
  }

  fallBehind(position: number): void {
    if (this.#endIfExpired(position)) return;
    const { conn } = this.connection;
    let resuming: NodeJS.Immediate | undefined;
    const resume = (): void => {
      this.end();
      this.follow(position);
    };
    // Engine.IO is still inside its flush when it reports the drain.
    const onDrain = (): void => void (resuming = setImmediate(resume));
    conn.once('drain', onDrain);
    const stopWatching = this.following.history.appended.listen(() => this.#endIfExpired(position));
    this.#stop = () => {
      conn.off('drain', onDrain);
      clearImmediate(resuming);
      stopWatching();
    };
  }

  end(): void {
    this.#stop();
  }

  /** It goes on in a later turn, since its audience may have yet to hear of the same events. */
  #awaitHead(position: number): void {
    const { stream, history } = this.following;
    const beat = { stream, events: [], cursor: history.cursorAt(position) };
    const heartbeat = setInterval(
      () => this.hasRoomFor(0) && this.connection.emit('events', beat),
      HEARTBEAT_SECONDS * 1000,
    );
    const stopWatching = history.appended.listen(() => {
      this.end();
      const resuming = setImmediate(() => this.follow(position));
      this.#stop = () => clearImmediate(resuming);
    });
    this.#stop = () => {
      clearInterval(heartbeat);
      stopWatching();
    };
  }

  /** A client that misses the notice hears the same when it reconnects with its cursor. */
  #endIfExpired(position: number): boolean {
    try {
      this.following.history.requireKept(position);
      return false;
    } catch (error) {
      if (!(error instanceof RefusalError)) throw error;
      this.end();
      this.connection.emit('unsubscribed', {
        stream: this.following.stream,
        error: toProblem(this.connection.data.caller.censor(error.refusal)),
      });
      // A stream that is over leaves the socket's other subscriptions as they are.
      if (this.following.history.ending) {
        this.following.onStreamOver();
        return true;
      }
      this.following.onCutOff();
      this.connection.conn.close();
      setTimeout(() => cutOff(this.connection), LAST_WORDS_MS).unref();
      return true;
    }
  }
}
