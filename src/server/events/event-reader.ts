import { Injectable } from '@nestjs/common';
import { DEFAULT_PAGE_SIZE } from '../../protocol/queries.js';
import type { QueryOf } from '../../protocol/route.js';
import type { EventBatch, streamRoutes } from '../../protocol/streams.js';
import { anyOf } from '../../engine/kernel/emitter.js';
import type { Call } from '../platform/http/call.js';
import { Lifetime } from '../platform/lifetime.js';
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
  ) {}

  async poll({ query, caller }: Call<ReadEvents>): Promise<EventBatch> {
    const { history, filter, position: start } = this.#open(query, query.after);
    let position = start;
    const readOn = (): EventBatch['events'] | false => {
      caller.requireValid();
      const read = history.read(position, filter, query.limit ?? DEFAULT_PAGE_SIZE);
      position = read.position;
      return read.events.length > 0 && read.events;
    };
    const events = await this.lifetime.waitFor(readOn, anyOf(history.appended, caller.revoked), query.wait);
    return { events: events ?? [], cursor: history.cursorAt(position) };
  }

  stream({ query, headers, reply, caller }: Call<ReadEvents>): void {
    const lastEventId = headers['last-event-id'];
    const reading = this.#open(query, lastEventId ? String(lastEventId) : query.after);
    sendServerSentEvents(reply, reading, [caller.revoked, this.lifetime.stopping]);
  }

  #open(query: QueryOf<ReadEvents>, after: string | undefined): Reading {
    const { history } = this.streams.require(query.stream, query);
    return {
      history,
      filter: createFilter(query),
      position: after === undefined ? history.tail : history.positionOf(after),
    };
  }
}
