import { Injectable } from '@nestjs/common';
import type { Counter } from 'prom-client';
import type { Snapshot, Subscription } from '../../protocol/streams.js';
import { Config } from '../platform/config.js';
import { Metrics } from '../platform/operations/metrics.js';
import type { Connection } from '../platform/socket/connection.js';
import { Audience } from './audience.js';
import { createFilter, type EventFilter } from './event-filter.js';
import type { EventHistory } from './event-history.js';
import { EventStreams, requireSendable, type EventStream } from './event-streams.js';
import { Subscriber } from './subscriber.js';

interface Slot {
  subscriber?: Subscriber;
  /** Messages about one stream take effect in the order in which they came, though a snapshot takes time. */
  lastMessage: Promise<unknown>;
}

export interface Start {
  readonly cursor: string;
  readonly snapshot?: Snapshot;
}

/** Every socket's subscriptions, one for each stream. */
@Injectable()
export class Subscriptions {
  readonly #slots = new Map<Connection, Map<string, Slot>>();
  readonly #audiences = new Map<string, Audience>();
  readonly #cutOff: Counter;

  constructor(
    private readonly streams: EventStreams,
    private readonly config: Config,
    metrics: Metrics,
  ) {
    this.#cutOff = metrics.counter(
      'subscribers_cut_off_total',
      'Subscribers that fell behind the history that is kept.',
    );
    metrics.gauge('subscribed_sockets', 'Sockets that have subscribed to a stream.', [], (gauge) =>
      gauge.set(this.#slots.size),
    );
  }

  /** A refused subscription leaves the earlier one as it was. */
  subscribe(
    connection: Connection,
    subscription: Subscription,
    accept: (start: Start) => void,
  ): Promise<void> {
    const { stream: name, mode, after } = subscription;
    const { caller } = connection.data;
    const stream = this.streams.require(name, subscription, caller);
    const { history } = stream;
    const filter = createFilter(subscription, caller.player?.serial);
    return this.#inOrder(this.#slotOf(connection, name), async (slot) => {
      const exact =
        after === undefined && mode === 'CurrentAndFuture'
          ? await this.#takeSnapshot(stream, subscription)
          : undefined;
      if (!connection.connected) return;
      const position = exact?.position ?? (after === undefined ? history.head : history.positionOf(after));
      caller.player?.allowance.chargeFor(history.bytesAfter(position));
      slot.subscriber?.end();
      slot.subscriber = new Subscriber(connection, {
        stream: name,
        history,
        filter,
        maxQueuedBytes: this.config.limits.maxQueuedBytes,
        audience: () => this.#audienceOf(name, history, filter),
        onCutOff: () => this.#cutOff.inc(),
        onStreamOver: () => this.#slots.get(connection)?.delete(name),
      });
      accept({ cursor: history.cursorAt(position), ...(exact && { snapshot: exact.value }) });
      if (connection.connected) slot.subscriber.follow(position);
    });
  }

  async unsubscribe(connection: Connection, stream: string): Promise<void> {
    const slot = this.#slots.get(connection)?.get(stream);
    if (slot) await this.#inOrder(slot, ({ subscriber }) => subscriber?.end());
  }

  forget(connection: Connection): void {
    for (const { subscriber } of this.#slots.get(connection)?.values() ?? []) subscriber?.end();
    this.#slots.delete(connection);
  }

  async #takeSnapshot(stream: EventStream, subscription: Subscription): ReturnType<EventStream['snapshot']> {
    const exact = await stream.snapshot(subscription);
    requireSendable(JSON.stringify(exact.value), this.config.limits);
    return exact;
  }

  #inOrder(slot: Slot, message: (slot: Slot) => void | Promise<void>): Promise<void> {
    const done = slot.lastMessage.then(() => message(slot));
    slot.lastMessage = done.catch(() => undefined);
    return done;
  }

  #slotOf(connection: Connection, stream: string): Slot {
    const slots = this.#slots.get(connection) ?? new Map<string, Slot>();
    const slot = slots.get(stream) ?? { lastMessage: Promise.resolve() };
    if (connection.connected) this.#slots.set(connection, slots.set(stream, slot));
    return slot;
  }

  #audienceOf(stream: string, history: EventHistory, filter: EventFilter): Audience {
    const key = `${stream} ${filter.key}`;
    const audience =
      this.#audiences.get(key) ?? new Audience(stream, history, filter, () => this.#audiences.delete(key));
    this.#audiences.set(key, audience);
    return audience;
  }
}
