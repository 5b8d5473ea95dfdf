import type { IncomingMessage } from 'node:http';
import { onTestFinished } from 'vitest';
import type { Json } from './client.js';
import { until } from './until.js';

export interface Frame {
  readonly id?: string;
  readonly event?: string;
  readonly data?: string;
}

/** A stream of server-sent events that keeps what it is sent, and closes when the test ends. */
export class EventSource {
  readonly frames: Frame[] = [];
  #isClosed = false;

  constructor(readonly response: IncomingMessage) {
    onTestFinished(() => void response.destroy());
    let unfinished = '';
    response.setEncoding('utf8').on('data', (chunk: string) => {
      const blocks = (unfinished + chunk).split('\n\n');
      unfinished = blocks.pop() ?? '';
      this.frames.push(...blocks.map(parseFrame));
    });
    // A server that cuts the stream off is seen as an error, and then as a close.
    response.on('error', () => undefined).on('close', () => (this.#isClosed = true));
  }

  get events(): Json[] {
    return this.frames.flatMap(({ data }) => (data === undefined ? [] : [JSON.parse(data)]));
  }

  /** Waits for an event that matches, which may have come already. */
  receives(matches: (event: Json) => boolean): Promise<Json> {
    return until(() => this.events.find(matches), `an event where ${matches.toString()}`);
  }

  closed(): Promise<boolean> {
    return until(() => this.#isClosed, 'the stream to close');
  }
}

function parseFrame(block: string): Frame {
  return Object.fromEntries(
    Array.from(block.matchAll(/^(\w+): ?(.*)$/gm), ([, name, value]) => [name, value]),
  );
}
