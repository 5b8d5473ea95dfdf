import { io, type Socket } from 'socket.io-client';
import type { Refusal } from '../../../engine/kernel/result.js';
import { toProblem, type Problem } from '../../../protocol/problems.js';
import { queuedBytes, queuedPackets, type Connection } from '../../platform/socket/connection.js';
import { refuseUnreachable } from './courier.js';

const MOST_QUEUED_PACKETS = 256;

type Acknowledge = (reply: { readonly ok: boolean }) => void;

export interface LinkTerms {
  readonly url: string;
  readonly headers: Record<string, string>;
  readonly maxQueuedBytes: number;
  onEnd(): void;
}

/** One client's own socket to another process, which serves it as it would any other. */
export class Link {
  /** Gives the reason why the other process would not have the client, if it would not. */
  readonly opened: Promise<Refusal | undefined>;
  readonly streams = new Set<string>();
  readonly #socket: Socket;
  readonly #unanswered = new Set<Acknowledge>();
  #settleOpening: (refusal?: Refusal) => void = () => undefined;
  #hasOpened = false;
  #hasEnded = false;
  #isPaused = false;

  constructor(
    private readonly client: Connection,
    private readonly terms: LinkTerms,
  ) {
    const { url, headers: extraHeaders } = terms;
    this.#socket = io(url, { transports: ['websocket'], reconnection: false, forceNew: true, extraHeaders });
    this.opened = new Promise((settle) => (this.#settleOpening = settle));
    this.#socket
      .on('connect', () => {
        this.#hasOpened = true;
        this.#settleOpening();
      })
      .on('connect_error', ({ data }: Error & { data?: Problem }) =>
        this.end(data && { code: data.code, detail: data.detail }),
      )
      .on('disconnect', (reason) => {
        // The caller's access has ended.
        if (reason === 'io server disconnect') client.disconnect();
        this.end();
      })
      .on('events', (batch: unknown) => this.#pass('events', batch))
      .on(
        'unsubscribed',
        (notice: { stream: string }) =>
          this.streams.delete(notice.stream) && this.#pass('unsubscribed', notice),
      );
  }

  get unanswered(): number {
    return this.#unanswered.size;
  }

  send(name: string, payload: unknown, acknowledge: Acknowledge): void {
    this.#unanswered.add(acknowledge);
    this.#socket.emit(
      name,
      payload,
      (reply: { ok: boolean }) => this.#unanswered.delete(acknowledge) && acknowledge(reply),
    );
  }

  /** Whoever has the world next numbers its events afresh, so each subscriber is told to start over. */
  end(refusal: Refusal = refuseUnreachable(this.terms.url, this.#hasOpened)): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    this.#transport?.terminate();
    this.#socket.close();
    this.terms.onEnd();
    this.#settleOpening(refusal);
    const refused = { ok: false, error: toProblem(refusal) };
    for (const acknowledge of this.#unanswered) acknowledge(refused);
    this.#unanswered.clear();
    const error = toProblem({
      code: 'cursor_expired',
      detail: 'The process that had the world was lost. Take a new snapshot.',
    });
    for (const stream of this.streams) this.client.emit('unsubscribed', { stream, error });
  }

  /** Socket.IO has no back-pressure of its own, so it is applied to the WebSocket below. */
  get #transport(): { pause(): void; resume(): void; terminate(): void } | undefined {
    return (this.#socket.io.engine?.transport as unknown as { ws?: never } | undefined)?.ws ?? undefined;
  }

  /** While the client is slow nothing more is read, so the owner catches it up from history, or cuts it off. */
  #pass(name: string, data: unknown): void {
    const { client, terms } = this;
    client.emit(name, data);
    if (
      this.#isPaused ||
      (queuedPackets(client).length < MOST_QUEUED_PACKETS && queuedBytes(client) <= terms.maxQueuedBytes / 2)
    )
      return;
    this.#isPaused = true;
    this.#transport?.pause();
    client.conn.once('drain', () => {
      this.#isPaused = false;
      this.#transport?.resume();
    });
  }
}
