import { io, type Socket } from 'socket.io-client';
import type { Problem } from '../protocol/problems.js';
import { ConnectionError, isTransient, ProblemError } from './errors.js';
import { backoffMs } from './retry.js';
import type { Settings } from './settings.js';
import type { EventsUpdate } from './stream-types.js';

export type LinkState = 'idle' | 'connecting' | 'connected' | 'reconnecting' | 'refused';

export type Acknowledgement<Reply> = ({ ok: true } & Reply) | { ok: false; error: Problem };

/** Something that needs the socket. The link stays open for as long as it has one. */
export interface LinkUser {
  /** The stream whose pushes it takes. */
  readonly stream?: string;
  /** On each new connection, of which the server remembers nothing. */
  onConnect(): void;
  /** The server will not have this key. The link has let go of its users. */
  onRefused(error: Error): void;
  onEvents?(batch: Omit<EventsUpdate, 'type'>): void;
  onUnsubscribed?(problem: Problem): void;
}

/** One socket, opened again whenever it breaks. */
export class Link {
  state: LinkState = 'idle';
  /** Why it is not connected. */
  error: Error | undefined;
  /** The server closes a socket that sends a larger message. */
  maxMessageBytes = Infinity;
  readonly #users = new Set<LinkUser>();
  readonly #followers = new Map<string, LinkUser>();
  #socket: Socket | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #failures = 0;

  constructor(
    private readonly settings: Settings,
    private readonly onChange: () => void,
  ) {}

  follows(stream: string): boolean {
    return this.#followers.has(stream);
  }

  add(user: LinkUser): void {
    this.#users.add(user);
    if (user.stream !== undefined) this.#followers.set(user.stream, user);
    if (this.state === 'connected') user.onConnect();
    else if (this.state === 'idle' || this.state === 'refused') {
      this.#open();
      this.#enter('connecting');
    }
  }

  remove(user: LinkUser): void {
    if (!this.#users.delete(user)) return;
    if (user.stream !== undefined) this.#followers.delete(user.stream);
    if (this.#users.size > 0) return;
    this.#shut();
    this.#enter('idle');
  }

  /** Does nothing while it is down, since each user starts afresh in `onConnect`. */
  emit<Reply>(message: string, payload: unknown, onReply?: (reply: Acknowledgement<Reply>) => void): void {
    if (this.state !== 'connected') return;
    // A callback, because a promise would settle after the batch that follows the acknowledgement.
    this.#socket?.emit(message, payload, ...(onReply ? [onReply] : []));
  }

  /** A new socket each time: Socket.IO's own reconnection would replay what it had buffered. */
  #open(): void {
    const { url, key, timeoutMs } = this.settings;
    const { origin, pathname } = new URL(`${url}/socket.io`);
    const socket = io(origin, {
      path: pathname,
      transports: ['websocket'],
      auth: { token: key()?.trim() || undefined },
      timeout: timeoutMs,
      reconnection: false,
      forceNew: true,
    });
    this.#socket = socket;
    const { engine } = socket.io;
    // Socket.IO misses a close that comes before the server's greeting, and would sit out its time limit.
    const onEarlyClose = (reason: string): void => {
      if (socket === this.#socket) this.#lose(new ConnectionError(url, reason));
    };
    engine.once('close', onEarlyClose).once('handshake', ({ maxPayload }) => {
      engine.off('close', onEarlyClose);
      this.maxMessageBytes = maxPayload;
    });
    socket.on('connect', () => {
      this.#failures = 0;
      this.state = 'connected';
      for (const user of Array.from(this.#users)) user.onConnect();
      this.#enter('connected');
    });
    socket.on('connect_error', (error: Error & { data?: Problem }) =>
      this.#lose(error.data ? new ProblemError(error.data) : new ConnectionError(url, error)),
    );
    socket.on('disconnect', (reason) => this.#lose(new ConnectionError(url, reason)));
    socket.on('events', ({ stream, ...batch }: Omit<EventsUpdate, 'type'> & { stream: string }) =>
      this.#followers.get(stream)?.onEvents?.(batch),
    );
    socket.on('unsubscribed', ({ stream, error }: { stream: string; error: Problem }) =>
      this.#followers.get(stream)?.onUnsubscribed?.(error),
    );
  }

  #lose(error: Error): void {
    this.#shut();
    if (isTransient(error)) {
      this.#timer = setTimeout(() => this.#open(), backoffMs(this.settings.retry, (this.#failures += 1)));
      return this.#enter('reconnecting', error);
    }
    const users = Array.from(this.#users);
    this.#users.clear();
    this.#followers.clear();
    this.#enter('refused', error);
    for (const user of users) user.onRefused(error);
  }

  #shut(): void {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    this.#socket = undefined;
    socket?.off().disconnect();
  }

  #enter(state: LinkState, error?: Error): void {
    this.state = state;
    this.error = error;
    this.onChange();
  }
}
