import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { StreamEvent } from '../../protocol/streams.js';
import type { PackedCircle } from '../events/circle.js';
import { EventHistory, type KeptEvent } from '../events/event-history.js';
import { Config } from '../platform/config.js';
import type { RefusalError } from '../platform/errors.js';
import type { EventChunk } from './threads/messages.js';

const BYTES_BESIDE_THE_TEXT = 150;
const SHARE_LEFT_BY_A_TRIM = 0.9;

/** Most events are never read, so each stays as text until someone asks for it. */
class PackedEvent implements KeptEvent {
  constructor(
    private readonly text: string,
    readonly type: string,
    readonly feature: string | undefined,
    readonly actor: string | undefined,
    readonly actorClasses: readonly string[] | undefined,
    readonly viewers: PackedCircle,
    readonly insiders: PackedCircle,
  ) {}

  get event(): StreamEvent {
    return JSON.parse(this.text) as StreamEvent;
  }

  get bytes(): number {
    return this.text.length + BYTES_BESIDE_THE_TEXT;
  }
}

/** Every world's recent events, in memory under one shared bound. */
@Injectable()
export class WorldHistories {
  readonly #histories = new Set<EventHistory>();
  #bytes = 0;

  constructor(private readonly config: Config) {}

  /** Each has an epoch of its own, so a world's cursors end when it is loaded again. */
  open(): EventHistory {
    const history = new EventHistory(
      [{ id: randomBytes(9).toString('base64url'), startSeq: 0 }],
      0,
      this.config.limits,
    );
    this.#histories.add(history);
    return history;
  }

  append(history: EventHistory, chunk: EventChunk): void {
    const { texts, types, features, actors, classes, lineages, viewers, insiders } = chunk;
    const before = history.bytes;
    history.append(
      texts.map(
        (text, index) =>
          new PackedEvent(
            text,
            types[index] ?? '',
            features[index] || undefined,
            actors[index] || undefined,
            lineages.get(classes[index] ?? ''),
            viewers[index] ?? '',
            insiders[index] ?? '',
          ),
      ),
    );
    this.#bytes += history.bytes - before;
    if (this.#bytes > this.config.limits.maxHistoryBytes) this.#trimLargest();
  }

  end(history: EventHistory, reason: RefusalError): void {
    if (!this.#histories.delete(history)) return;
    this.#bytes -= history.bytes;
    history.end(reason);
  }

  /** Finds the size to which the largest must be cut for all to fit, and cuts them to it. */
  #trimLargest(): void {
    const smallestFirst = [...this.#histories].sort((first, second) => first.bytes - second.bytes);
    let room = this.config.limits.maxHistoryBytes * SHARE_LEFT_BY_A_TRIM;
    this.#bytes = 0;
    for (const [index, history] of smallestFirst.entries()) {
      history.trimTo(room / (smallestFirst.length - index));
      room -= history.bytes;
      this.#bytes += history.bytes;
    }
  }
}
