import type { OutgoingHttpHeaders } from 'node:http';
import type { FastifyReply } from 'fastify';
import { toProblem } from '../../protocol/problems.js';
import { DEFAULT_PAGE_SIZE } from '../../protocol/queries.js';
import { HEARTBEAT_SECONDS } from '../../protocol/streams.js';
import type { Emitter } from '../../engine/kernel/emitter.js';
import { RefusalError, withoutSecrets } from '../platform/errors.js';
import type { EventFilter } from './event-filter.js';
import type { EventHistory } from './event-history.js';

export interface Reading {
  readonly history: EventHistory;
  readonly filter: EventFilter;
  readonly position: number;
}

/** Streams until the client leaves or one of `endings` happens. A slow client reads from history at its own pace. */
export function sendServerSentEvents(
  reply: FastifyReply,
  reading: Reading,
  endings: readonly Emitter[],
): void {
  const { history, filter } = reading;
  const response = reply.hijack().raw;
  let { position } = reading;

  const pump = (): void => {
    try {
      history.requireKept(position);
      while (position < history.head && !response.writableNeedDrain) {
        const read = history.read(position, filter, DEFAULT_PAGE_SIZE);
        position = read.position;
        if (read.events.length === 0) continue;
        response.write(
          read.events
            .map((event) => `id: ${history.cursorAt(event.seq)}\ndata: ${JSON.stringify(event)}\n\n`)
            .join(''),
        );
        heartbeat.refresh();
      }
    } catch (error) {
      if (!(error instanceof RefusalError)) throw error;
      const shown = filter.viewer === undefined ? error.refusal : withoutSecrets(error.refusal);
      response.write(`event: problem\ndata: ${JSON.stringify(toProblem(shown))}\n\n`);
      end();
    }
  };
  // A frame with an id and no data moves the client's cursor and gives it no event.
  const beat = (): void => {
    if (!response.writableNeedDrain) response.write(`id: ${history.cursorAt(position)}\n\n`);
  };
  const end = (): void => {
    clearInterval(heartbeat);
    for (const stop of listeners) stop();
    response.off('drain', pump);
    if (response.writableNeedDrain) response.destroy();
    else response.end();
  };
  const heartbeat = setInterval(beat, HEARTBEAT_SECONDS * 1000);
  const listeners = [history.appended.listen(pump), ...endings.map((ending) => ending.listen(end))];

  response.writeHead(200, {
    ...(reply.getHeaders() as OutgoingHttpHeaders),
    'content-type': 'text/event-stream',
    'cache-control': 'no-store',
    'x-accel-buffering': 'no',
  });
  response.flushHeaders();
  response.on('drain', pump).once('close', end);
  if (response.destroyed) end();
  else pump();
}
