import { Injectable } from '@nestjs/common';
import { DEFAULT_PAGE_SIZE } from '../../protocol/queries.js';
import type { EventBatch, streamRoutes } from '../../protocol/streams.js';
import { anyOf } from '../../engine/kernel/emitter.js';
import type { Call } from '../platform/http/call.js';
import { Lifetime } from '../platform/lifetime.js';
import { Peers } from '../platform/peers.js';
import { createFilter } from './event-filter.js';
import { EventStreams } from './event-streams.js';
import { sendServerSentEvents, type Reading } from './server-sent-events.js';

type ReadEvents = typeof streamRoutes.readEvents;

/** Streams over plain HTTP. */
@Injectable()
export class EventReader {
  constructor(
    private readonly streams: EventStreams,
    private readonly lifetime: Lifetime,
    private readonly peers: Peers,
  ) {}

  async poll(call: Call<ReadEvents>): Promise<EventBatch> {
    const { query, caller } = call;
    const { history, filter, position: start } = this.#open(call, query.after);
    let position = start;
    const readOn = (): EventBatch['events'] | false => {
      caller.requireValid();
      const read = history.read(position, filter, query.limit ?? DEFAULT_PAGE_SIZE);
      position = read.position;
      return read.events.length > 0 && read.events;
    };
    const changes = anyOf(history.appended, caller.revoked);
    const events = await this.lifetime.waitFor(readOn, changes, query.wait, this.peers.lostTouch);
    caller.player?.allowance.chargeFor(JSON.stringify(events ?? []).length);
    return { events: events ?? [], cursor: history.cursorAt(position) };
  }

  stream(call: Call<ReadEvents>): void {
    const { query, headers, reply, caller } = call;
    const lastEventId = headers['last-event-id'];
    const reading = this.#open(call, lastEventId ? String(lastEventId) : query.after);
    caller.player?.allowance.chargeFor(reading.history.bytesAfter(reading.position));
    sendServerSentEvents(reply, reading, [caller.revoked, this.lifetime.stopping, this.peers.lostTouch]);
  }

  #open({ query, caller, reply }: Call<ReadEvents>, after: string | undefined): Reading {
    const { history } = this.streams.require(query.stream, query, caller);
    if (!reply.raw.destroyed) caller.player?.allowance.connect((release) => reply.raw.once('close', release));
    return {
      history,
      filter: createFilter(query, caller.player?.serial),
      position: after === undefined ? history.tail : history.positionOf(after),
    };
  }
}
