import { Injectable } from '@nestjs/common';
import type { Counter } from 'prom-client';
import type { Snapshot, Subscription } from '../../protocol/streams.js';
import { Config } from '../platform/config.js';
import { refusal } from '../platform/errors.js';
import { Lanes } from '../platform/lanes.js';
import { Metrics } from '../platform/operations/metrics.js';
import type { Connection } from '../platform/socket/connection.js';
import { Audience } from './audience.js';
import { createFilter, type EventFilter } from './event-filter.js';
import type { EventHistory } from './event-history.js';
import { EventStreams, requireSendable, type EventStream } from './event-streams.js';
import { Subscriber } from './subscriber.js';

const MOST_WAITING_MESSAGES = 256;

export interface Start {
  readonly cursor: string;
  readonly snapshot?: Snapshot;
}

/** Every socket's subscriptions, one for each stream. */
@Injectable()
export class Subscriptions {
  readonly #subscribers = new Map<Connection, Map<string, Subscriber>>();
  readonly #messages = new Lanes();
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
      gauge.set(this.#subscribers.size),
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
    return this.#inOrder(connection, name, async () => {
      const exact =
        after === undefined && mode === 'CurrentAndFuture'
          ? await this.#takeSnapshot(stream, subscription)
          : undefined;
      if (!connection.connected) return;
      const position = exact?.position ?? (after === undefined ? history.head : history.positionOf(after));
      caller.player?.allowance.chargeFor(history.bytesAfter(position));
      this.#end(connection, name);
      const subscriber = new Subscriber(connection, {
        stream: name,
        history,
        filter,
        maxQueuedBytes: this.config.limits.maxQueuedBytes,
        audience: () => this.#audienceOf(name, history, filter),
        onCutOff: () => this.#cutOff.inc(),
        onStreamOver: () => this.#end(connection, name),
      });
      const subscribers = this.#subscribers.get(connection) ?? new Map<string, Subscriber>();
      this.#subscribers.set(connection, subscribers.set(name, subscriber));
      accept({ cursor: history.cursorAt(position), ...(exact && { snapshot: exact.value }) });
      if (connection.connected) subscriber.follow(position);
    });
  }

  unsubscribe(connection: Connection, stream: string): Promise<void> {
    return this.#inOrder(connection, stream, () => Promise.resolve(this.#end(connection, stream)));
  }

  forget(connection: Connection): void {
    for (const subscriber of this.#subscribers.get(connection)?.values() ?? []) subscriber.end();
    this.#subscribers.delete(connection);
  }

  #end(connection: Connection, stream: string): void {
    const subscribers = this.#subscribers.get(connection);
    subscribers?.get(stream)?.end();
    subscribers?.delete(stream);
  }

  async #takeSnapshot(stream: EventStream, subscription: Subscription): ReturnType<EventStream['snapshot']> {
    const exact = await stream.snapshot(subscription);
    requireSendable(JSON.stringify(exact.value), this.config.limits);
    return exact;
  }

  /** Messages about one stream take effect in the order in which they came, though a snapshot takes time. */
  #inOrder(connection: Connection, stream: string, message: () => Promise<void>): Promise<void> {
    const lane = `${connection.id} ${stream}`;
    if (this.#messages.waitingIn(lane) >= MOST_WAITING_MESSAGES) {
      throw refusal(
        'rate_limited',
        `${MOST_WAITING_MESSAGES} messages of this socket about this stream are waiting. Await their answers.`,
      );
    }
    return this.#messages.take(lane, () => (connection.connected ? message() : Promise.resolve()));
  }

  #audienceOf(stream: string, history: EventHistory, filter: EventFilter): Audience {
    const key = `${stream} ${filter.key}`;
    const audience =
      this.#audiences.get(key) ?? new Audience(stream, history, filter, () => this.#audiences.delete(key));
    this.#audiences.set(key, audience);
    return audience;
  }
}
