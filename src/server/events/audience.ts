import { randomUUID } from 'node:crypto';
import { HEARTBEAT_SECONDS, type StreamEvent } from '../../protocol/streams.js';
import type { StopListening } from '../../engine/kernel/emitter.js';
import type { Connection } from '../platform/socket/connection.js';
import type { EventFilter } from './event-filter.js';
import type { EventHistory, KeptEvent } from './event-history.js';

export interface Member {
  readonly connection: Connection;
  /** Whether so many more bytes can be queued for it. */
  hasRoomFor(bytes: number): boolean;
  /** It has been put out of the audience, and has had everything up to `position`. */
  fallBehind(position: number): void;
}

/** The subscribers who are at a stream's head with the same filter. A batch is encoded once for all of them. */
export class Audience {
  readonly #room = randomUUID();
  readonly #members = new Set<Member>();
  readonly #heartbeat = setInterval(() => this.#send([], 0, this.history.head), HEARTBEAT_SECONDS * 1000);
  readonly #stopListening: StopListening;

  constructor(
    private readonly stream: string,
    private readonly history: EventHistory,
    private readonly filter: EventFilter,
    private readonly onEmpty: () => void,
  ) {
    this.#stopListening = history.appended.listen((events) => this.#publish(events));
  }

  add(member: Member): void {
    this.#members.add(member);
    void member.connection.join(this.#room);
  }

  remove(member: Member): void {
    if (!this.#members.delete(member)) return;
    void member.connection.leave(this.#room);
    if (this.#members.size > 0) return;
    clearInterval(this.#heartbeat);
    this.#stopListening();
    this.onEmpty();
  }

  #publish(appended: readonly KeptEvent[]): void {
    const matching = appended.filter((kept) => this.filter.matches(kept));
    if (this.history.ending) return this.#dismiss(() => true, this.history.head);
    if (matching.length === 0) return;
    this.#heartbeat.refresh();
    const bytes = matching.reduce((sum, kept) => sum + kept.bytes, 0);
    this.#send(
      matching.map(({ event }) => event),
      bytes,
      this.history.head - appended.length,
    );
  }

  #dismiss(isOut: (member: Member) => boolean, position: number): void {
    for (const member of this.#members) {
      if (!isOut(member)) continue;
      this.remove(member);
      member.fallBehind(position);
    }
  }

  #send(events: StreamEvent[], bytes: number, positionBefore: number): void {
    this.#dismiss((member) => !member.hasRoomFor(bytes), positionBefore);
    const [anyone] = this.#members;
    const cursor = this.history.cursorAt(this.history.head);
    anyone?.connection.nsp.to(this.#room).emit('events', { stream: this.stream, events, cursor });
  }
}
