import { Injectable } from '@nestjs/common';
import { didYouMean } from '../../engine/kernel/names.js';
import type { Snapshot } from '../../protocol/streams.js';
import { refusal } from '../platform/errors.js';
import type { EventHistory } from './event-history.js';

/** A value, and the position in a stream at which it is exact. */
export interface Exact<Value> {
  readonly value: Value;
  readonly position: number;
}

export interface EventStream {
  readonly history: EventHistory;
  snapshot(): Promise<Exact<Snapshot>>;
}

/** The streams that can be followed. Higher modules add their own. */
@Injectable()
export class EventStreams {
  readonly #streams = new Map<string, EventStream>();

  add(name: string, stream: EventStream): void {
    this.#streams.set(name, stream);
  }

  require(name: string): EventStream {
    const stream = this.#streams.get(name);
    if (!stream)
      throw refusal('not_found', `There is no stream "${name}".${didYouMean(name, this.#streams.keys())}`);
    return stream;
  }
}
