import { Link, type LinkState } from './link.js';
import type { Settings } from './settings.js';

export type ConnectionState = LinkState | 'closed';

export interface Connection {
  /** `idle` while nothing needs a socket, and `refused` when the server would not have the key. */
  readonly state: ConnectionState;
  /** Why it is `reconnecting` or `refused`. */
  readonly error: Error | undefined;
  /** Returns how to stop listening. It suits React's `useSyncExternalStore`. */
  readonly listen: (listener: (state: ConnectionState) => void) => () => void;
}

// A refusal comes last of all but idleness: a link that has connected since has a better key.
const MOST_TELLING_FIRST: readonly LinkState[] = ['reconnecting', 'connecting', 'connected', 'refused'];

/** A client's sockets. The server keeps one subscription to a stream on each, so a second one takes another. */
export class Links implements Connection {
  state: ConnectionState = 'idle';
  error: Error | undefined;
  /** Carries the messages, and the first subscription to each stream. */
  readonly first: Link;
  readonly #all: Link[] = [];
  readonly #listeners = new Set<(state: ConnectionState) => void>();

  constructor(private readonly settings: Settings) {
    this.first = this.#create();
  }

  readonly listen: Connection['listen'] = (listener) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  freeFor(stream: string): Link {
    return this.#all.find((link) => !link.follows(stream)) ?? this.#create();
  }

  markClosed(): void {
    this.#show('closed', undefined);
  }

  #create(): Link {
    const link = new Link(this.settings, () => {
      const [telling] = MOST_TELLING_FIRST.flatMap((state) =>
        this.#all.filter((each) => each.state === state),
      );
      this.#show(telling?.state ?? 'idle', telling?.error);
    });
    this.#all.push(link);
    return link;
  }

  #show(state: ConnectionState, error: Error | undefined): void {
    if (this.state === 'closed') return;
    this.error = error;
    if (state === this.state) return;
    this.state = state;
    // Later, so that a listener that throws or subscribes finds no link halfway through a change.
    for (const listener of this.#listeners)
      queueMicrotask(() => this.#listeners.has(listener) && listener(state));
  }
}
