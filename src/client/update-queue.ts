import type { Update } from './stream-types.js';

const weightOf = (update: Update): number => (update.type === 'events' && update.events.length) || 1;

/** Hands updates to one reader, and then how the stream ended. */
export class UpdateQueue {
  /** How many events wait to be read. An update with none counts as one. */
  size = 0;
  #updates: Update[] = [];
  #ending: { error?: Error } | undefined;
  #wake: (() => void) | undefined;

  push(update: Update): void {
    this.#updates.push(update);
    this.size += weightOf(update);
    this.#wake?.();
  }

  /** What is queued is still read before an error. With no error, the reader has asked to stop. */
  end(error?: Error): void {
    if (!error) this.#updates = [];
    this.#ending = { error };
    this.#wake?.();
  }

  async take(): Promise<Update | undefined> {
    while (this.#updates.length === 0 && !this.#ending)
      await new Promise<void>((wake) => (this.#wake = wake));
    const update = this.#updates.shift();
    if (update) this.size -= weightOf(update);
    else if (this.#ending?.error) throw this.#ending.error;
    return update;
  }
}
