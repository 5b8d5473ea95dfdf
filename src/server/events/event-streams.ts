import { Injectable } from '@nestjs/common';
import { didYouMean } from '../../engine/kernel/names.js';
import type { Snapshot } from '../../protocol/streams.js';
import type { Caller } from '../platform/auth/caller.js';
import { refusal } from '../platform/errors.js';
import { flagOf, type Limits } from '../platform/limits.js';
import type { FilterFields } from './event-filter.js';
import type { EventHistory } from './event-history.js';

/** A value, and the position in a stream at which it is exact. */
export interface Exact<Value> {
  readonly value: Value;
  readonly position: number;
}

export interface EventStream {
  readonly history: EventHistory;
  snapshot(filter: FilterFields): Promise<Exact<Snapshot>>;
}

/** Refuses a snapshot, as JSON text, that is too big to queue. */
export function requireSendable(json: string, { maxQueuedBytes }: Limits): void {
  const bytes = Buffer.byteLength(json);
  if (bytes <= maxQueuedBytes) return;
  throw refusal(
    'too_large',
    `The snapshot has ${bytes} bytes, over the limit of ${maxQueuedBytes} (${flagOf('maxQueuedBytes')}). Read it in pages over HTTP.`,
  );
}

type FindStream = (id: string, filter: FilterFields, caller: Caller) => EventStream;

/** The streams that can be followed. Higher modules add their own. */
@Injectable()
export class EventStreams {
  readonly #streams = new Map<string, EventStream>();
  readonly #families = new Map<string, FindStream>();

  /** For the streams whose names start with `prefix`. `find` refuses by throwing. */
  addFamily(prefix: string, find: FindStream): void {
    this.#families.set(prefix, find);
  }

  add(name: string, stream: EventStream): void {
    this.#streams.set(name, stream);
  }

  require(name: string, filter: FilterFields, caller: Caller): EventStream {
    if (caller.player && name !== `worlds/${caller.player.world}`)
      throw refusal('forbidden', "A player may follow only its own world's stream.");
    for (const [prefix, find] of this.#families)
      if (name.startsWith(prefix)) return find(name.slice(prefix.length), filter, caller);
    const stream = this.#streams.get(name);
    if (!stream)
      throw refusal('not_found', `There is no stream "${name}".${didYouMean(name, this.#streams.keys())}`);
    return stream;
  }
}
