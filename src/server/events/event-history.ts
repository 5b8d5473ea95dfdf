import type { StreamEvent } from '../../protocol/streams.js';
import { Emitter } from '../../engine/kernel/emitter.js';
import { withoutEffects } from '../../engine/players/replication.js';
import { refusal, type RefusalError } from '../platform/errors.js';
import { isInCircle } from './circle.js';
import { isVisible, type EventFilter, type EventTopic } from './event-filter.js';

const MOST_BYTES_IN_A_READ = 1024 * 1024;

/** One run of a stream's writer. It covers the positions from its own start to the next epoch's. */
export interface Epoch {
  readonly id: string;
  readonly startSeq: number;
}

/** Those that cover a position from `tail` on. */
export function stillNeeded<Each extends Epoch>(epochs: readonly Each[], tail: number): Each[] {
  return epochs.filter((_, index) => (epochs[index + 1]?.startSeq ?? tail) >= tail);
}

export interface KeptEvent extends EventTopic {
  readonly event: StreamEvent;
  /** Roughly its size as JSON. */
  readonly bytes: number;
}

/** An event that a viewer may see, less what it may not. */
export function shownTo({ event, insiders }: KeptEvent, viewer: number | undefined): StreamEvent {
  if (viewer === undefined || isInCircle(insiders, viewer)) return event;
  return { ...event, data: withoutEffects(event.type, event.data) };
}

export interface HistoryLimits {
  readonly maxHistoryEvents: number;
  readonly maxHistoryBytes: number;
}

/** A stream's recent events. A position is the `seq` of the last event that a reader has been through. */
export class EventHistory {
  readonly appended = new Emitter<readonly KeptEvent[]>();
  readonly #kept = new Map<number, KeptEvent>();
  #bytes = 0;
  #head: number;
  #expected = 0;
  #ending: RefusalError | undefined;

  /** `epochs` are oldest first. The first event to be appended follows `position`. */
  constructor(
    private epochs: readonly Epoch[],
    position: number,
    private readonly limits: HistoryLimits,
  ) {
    this.#head = position;
  }

  /** The position after the newest event. */
  get head(): number {
    return this.#head;
  }

  /** The position before the oldest event kept. */
  get tail(): number {
    return this.#head - this.#kept.size;
  }

  get bytes(): number {
    return this.#bytes;
  }

  /** Why the stream is over, once it is. */
  get ending(): RefusalError | undefined {
    return this.#ending;
  }

  /** Roughly what a reader at this position has still to go through. */
  bytesAfter(position: number): number {
    return (this.#bytes * Math.max(0, this.#head - position)) / Math.max(1, this.#kept.size);
  }

  begin(epoch: Epoch): void {
    this.epochs = stillNeeded([...this.epochs, epoch], this.tail);
  }

  /** Listeners are woken, and every later read is refused. */
  end(reason: RefusalError): void {
    this.#ending = reason;
    this.trimTo(0);
    this.appended.emit([]);
  }

  /** Listeners hear of every event, even of those that are too many to keep. */
  append(events: readonly KeptEvent[]): void {
    if (events.length === 0) return;
    for (const kept of events) {
      this.#kept.set((this.#head += 1), kept);
      this.#bytes += kept.bytes;
    }
    this.appended.emit(events);
    this.trimTo(this.limits.maxHistoryBytes);
  }

  /** Events up to this position are on their way, so a reader may wait there, beyond the head. */
  expect(position: number): void {
    this.#expected = position;
  }

  trimTo(bytes: number): void {
    while (this.#kept.size > this.limits.maxHistoryEvents || this.#bytes > bytes) {
      const oldest = this.tail + 1;
      this.#bytes -= this.#kept.get(oldest)?.bytes ?? 0;
      this.#kept.delete(oldest);
    }
  }

  cursorAt(position: number): string {
    return `${this.epochs.findLast((epoch) => epoch.startSeq <= position)?.id}.${position}`;
  }

  /** The position that a cursor names. Throws unless every event after it is still here. */
  positionOf(cursor: string): number {
    const [, id, digits] = /^([\w-]+)\.(\d{1,15})$/.exec(cursor) ?? [];
    const index = this.epochs.findIndex((epoch) => epoch.id === id);
    const epoch = this.epochs[index];
    if (!epoch) throw cursorExpired('is not from this stream as it is now stored');
    const position = Number(digits);
    const last = this.epochs[index + 1]?.startSeq ?? Math.max(this.#head, this.#expected);
    if (position < epoch.startSeq || position > last) {
      throw cursorExpired('names events that this stream never had');
    }
    this.requireKept(position);
    return position;
  }

  requireKept(position: number): void {
    if (this.#ending) throw this.#ending;
    if (position < this.tail)
      throw cursorExpired(`is older than the ${this.#kept.size} events that are kept`);
  }

  /** The next matching events, and the position after them. It finds none only by reaching the head. */
  read(after: number, filter: EventFilter, limit: number): { events: StreamEvent[]; position: number } {
    this.requireKept(after);
    const events: StreamEvent[] = [];
    let [position, bytes] = [after, 0];
    while (position < this.#head && events.length < limit && bytes < MOST_BYTES_IN_A_READ) {
      const kept = this.#kept.get((position += 1));
      if (!kept || !filter.matches(kept) || !isVisible(kept, filter.viewer)) continue;
      events.push(shownTo(kept, filter.viewer));
      bytes += kept.bytes;
    }
    return { events, position };
  }
}

function cursorExpired(cause: string): RefusalError {
  return refusal('cursor_expired', `The cursor ${cause}. Take a new snapshot and follow on from its cursor.`);
}
