import { Follower } from './follower.js';
import type { Link } from './link.js';
import type { Settings } from './settings.js';
import { onAbort } from './signals.js';
import type { EventOf, SnapshotUpdate, SubscribeOptions, Update } from './stream-types.js';
import { UpdateQueue } from './update-queue.js';

/** A stream's events, in order and once each, across any breaks. Where some are lost, a snapshot says so. */
export class Subscription<Stream extends string = string> {
  /** Settles once the server has accepted it: what is done after that will be heard of. */
  readonly ready: Promise<void>;
  /** The position after the last whole update that was read. Pass it as `after` to go on from there. */
  cursor: string | undefined;
  readonly #queue = new UpdateQueue();
  readonly #follower: Follower;
  #release: (() => void) | undefined;
  #isEnded = false;
  #isRead = false;
  #settle: { resolve(): void; reject(error: Error): void } | undefined;

  constructor(
    private readonly link: Link,
    settings: Settings,
    { signal, maxQueuedEvents = 10_000, ...request }: SubscribeOptions<Stream>,
    /** Its client's, in which it stays until it ends. */
    private readonly open: Set<{ close(): void }>,
  ) {
    this.cursor = request.after;
    this.ready = new Promise((resolve, reject) => (this.#settle = { resolve, reject }));
    // The iterator throws the same error, so nobody has to wait for this.
    this.ready.catch(() => undefined);
    this.#follower = new Follower(link, settings, request, {
      onStart: (cursor) => {
        if (request.mode !== 'CurrentAndFuture') this.cursor ??= cursor;
        this.#settle?.resolve();
      },
      onUpdate: (update) => {
        this.#queue.push(update);
        if (this.#queue.size >= maxQueuedEvents) this.#follower.pause();
      },
      onFailure: (error) => this.#end(error),
    });
    open.add(this);
    this.#release = onAbort(signal, () => this.close());
    if (!this.#isEnded) link.add(this.#follower);
  }

  /** Each event by itself, and any snapshot in its place among them. Leaving the loop closes the subscription. */
  async *[Symbol.asyncIterator](): AsyncGenerator<EventOf<Stream> | SnapshotUpdate<Stream>, void> {
    for await (const update of this.#read()) {
      if (update.type === 'snapshot') yield update;
      else yield* update.events;
      this.cursor = update.cursor;
    }
  }

  /** The same a batch at a time, for a reader that draws or saves once for each. */
  async *updates(): AsyncGenerator<Update<Stream>, void> {
    for await (const update of this.#read()) {
      this.cursor = update.cursor;
      yield update;
    }
  }

  close(): void {
    this.#end();
  }

  async *#read(): AsyncGenerator<Update<Stream>, void> {
    if (this.#isRead)
      throw new TypeError('A subscription is read once. Subscribe again for a second reader.');
    this.#isRead = true;
    try {
      for (let update; (update = await this.#queue.take());) {
        if (this.#queue.size === 0 && !this.#isEnded) this.#follower.resume();
        yield update as Update<Stream>;
      }
    } finally {
      this.close();
    }
  }

  #end(error?: Error): void {
    this.#isEnded = true;
    this.#release?.();
    this.open.delete(this);
    this.#follower.pause();
    this.link.remove(this.#follower);
    this.#queue.end(error);
    this.#settle?.reject(error ?? new Error('The subscription was closed before it began.'));
  }
}
