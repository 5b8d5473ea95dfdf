import { io, type ManagerOptions, type Socket, type SocketOptions as Options } from 'socket.io-client';
import { onTestFinished } from 'vitest';
import type { Json } from './client.js';
import { PATIENCE_MS, until } from './until.js';

export type SocketOptions = Partial<ManagerOptions & Options>;

/** A Socket.IO client that keeps what it is sent, and closes when the test ends. */
export class TestSocket {
  readonly batches: Json[] = [];
  /** Why the connection ended, once it has. */
  closeReason: string | undefined;

  private constructor(readonly raw: Socket) {
    raw.on('events', (batch: Json) => this.batches.push(batch));
    raw.on('disconnect', (reason) => (this.closeReason = reason));
  }

  static open(url: string, options: SocketOptions): Promise<TestSocket> {
    const raw = io(url, { transports: ['websocket'], reconnection: false, forceNew: true, ...options });
    onTestFinished(() => void raw.close());
    const socket = new TestSocket(raw);
    return new Promise((resolve, reject) => {
      raw.once('connect', () => resolve(socket)).once('connect_error', reject);
      // A connection that closes before its greeting gives neither. A refused one closes just before its error.
      raw.io.once('close', (reason) => setImmediate(reject, new Error(`The socket closed: ${reason}`)));
    });
  }

  get events(): Json[] {
    return this.batches.flatMap((batch) => batch.events);
  }

  /** Sends a message and returns its acknowledgement. */
  ask(message: string, ...payload: unknown[]): Promise<Json> {
    return this.raw.timeout(PATIENCE_MS).emitWithAck(message, ...payload);
  }

  /** To the control stream, unless the options name another. */
  subscribe(options: object = {}): Promise<Json> {
    return this.ask('subscribe', { stream: 'control', ...options });
  }

  /** Waits for an event that matches, which may have come already. */
  receives(matches: (event: Json) => boolean): Promise<Json> {
    return until(() => this.events.find(matches), `an event where ${matches.toString()}`);
  }

  closed(): Promise<string> {
    return until(() => this.closeReason, 'the socket to close');
  }
}
