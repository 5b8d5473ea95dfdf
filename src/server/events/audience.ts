import { randomUUID } from 'node:crypto';
import { HEARTBEAT_SECONDS, type StreamEvent } from '../../protocol/streams.js';
import type { StopListening } from '../../engine/kernel/emitter.js';
import type { Connection } from '../platform/socket/connection.js';
import { namedIn } from './circle.js';
import { isVisible, type EventFilter } from './event-filter.js';
import { shownTo, type EventHistory, type KeptEvent } from './event-history.js';

/** No actor has this serial, so it sees what all players see. */
const ANY_PLAYER = -1;

export interface Member {
  readonly connection: Connection;
  /** The serial of its player, if it is a player's. */
  readonly viewer?: number | undefined;
  /** Whether so many more bytes can be queued for it. */
  hasRoomFor(bytes: number): boolean;
  /** It has been put out of the audience, and has had everything up to `position`. */
  fallBehind(position: number): void;
}

/** The subscribers who are at a stream's head with the same filter. A batch is encoded once for all who see the same of it. */
export class Audience {
  readonly #room = randomUUID();
  readonly #members = new Set<Member>();
  readonly #heartbeat = setInterval(() => this.#beat(), HEARTBEAT_SECONDS * 1000);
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
    const bytes = matching.reduce((sum, kept) => sum + kept.bytes, 0);
    this.#dismiss((member) => !member.hasRoomFor(bytes), this.history.head - appended.length);
    if (this.filter.viewer !== undefined) return this.#sendToPlayers(matching);
    this.#heartbeat.refresh();
    this.#send(
      matching.map(({ event }) => event),
      [this.#room],
    );
  }

  /** The players that the batch singles out get their own, and all the others share one. */
  #sendToPlayers(matching: readonly KeptEvent[]): void {
    const seenBy = (viewer: number): StreamEvent[] =>
      matching.filter((kept) => isVisible(kept, viewer)).map((kept) => shownTo(kept, viewer));
    const named = new Set(
      matching.flatMap(({ viewers, insiders }) => [...namedIn(viewers), ...namedIn(insiders)]),
    );
    const apart = new Map<number, string[]>();
    for (const { viewer = ANY_PLAYER, connection } of named.size > 0 ? this.#members : [])
      if (named.has(viewer)) apart.set(viewer, [...(apart.get(viewer) ?? []), connection.id]);
    for (const [viewer, sockets] of apart) {
      const events = seenBy(viewer);
      if (events.length > 0) this.#send(events, sockets);
    }
    const shared = seenBy(ANY_PLAYER);
    if (shared.length === 0) return;
    this.#heartbeat.refresh();
    this.#send(shared, [this.#room], [...apart.values()].flat());
  }

  #beat(): void {
    this.#dismiss((member) => !member.hasRoomFor(0), this.history.head);
    this.#send([], [this.#room]);
  }

  #dismiss(isOut: (member: Member) => boolean, position: number): void {
    for (const member of this.#members) {
      if (!isOut(member)) continue;
      this.remove(member);
      member.fallBehind(position);
    }
  }

  #send(events: StreamEvent[], rooms: string[], excepted: string[] = []): void {
    const [anyone] = this.#members;
    const cursor = this.history.cursorAt(this.history.head);
    anyone?.connection.nsp.to(rooms).except(excepted).emit('events', { stream: this.stream, events, cursor });
  }
}
