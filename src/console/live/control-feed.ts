import type { Client, ControlEvent } from '../../client/index.js';

export interface ControlListener {
  onEvents(events: readonly ControlEvent[]): void;
  /** The feed has begun, or begun again: what was read before may be out of date. */
  onRestart(): void;
}

/** The one subscription to the control stream that all pages share. It also keeps the socket open. */
export class ControlFeed {
  readonly #listeners = new Set<ControlListener>();

  constructor(private readonly client: Client) {}

  listen(listener: ControlListener): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Runs until the client is closed. Rejects when the server will no longer have the key. */
  async run(): Promise<void> {
    const subscription = this.client.subscribe({ stream: 'control' });
    await subscription.ready;
    this.#restart();
    // Some things, such as a world that is not durable, end with the server and leave no event.
    this.client.connection.listen((state) => state === 'connected' && this.#restart());
    for await (const update of subscription.updates()) {
      if (update.type === 'snapshot') this.#restart();
      else for (const listener of this.#listeners) listener.onEvents(update.events);
    }
  }

  #restart(): void {
    for (const listener of this.#listeners) listener.onRestart();
  }
}
