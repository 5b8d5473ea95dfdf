import { Controller } from '@nestjs/common';
import { streamRoutes as routes, type EventBatch } from '../../protocol/streams.js';
import type { Call } from '../platform/http/call.js';
import { Incoming, Serves } from '../platform/http/decorators.js';
import { EventReader } from './event-reader.js';

@Controller()
export class EventsController {
  constructor(private readonly reader: EventReader) {}

  @Serves(routes.readEvents)
  read(@Incoming() call: Call<typeof routes.readEvents>): Promise<EventBatch> | void {
    return call.headers.accept?.includes('text/event-stream')
      ? this.reader.stream(call)
      : this.reader.poll(call);
  }
}
