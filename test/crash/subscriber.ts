import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, Json } from '../support/client.js';
import { anyClient, type Member } from './deployment.js';
import type { Dice } from './dice.js';
import type { SeenEvent, Stream, Stretch } from './history.js';

const RETRY_MS = 200;

export const TRANSPORTS = ['socket', 'poll', 'sse'] as const;

/** Follows one stream as a careful client would: it resumes from its last cursor, and starts over only when told to. */
export class Subscriber {
  readonly stretches: Stretch[] = [];
  #events: SeenEvent[] = [];
  #cursor: string | undefined;

  constructor(
    readonly transport: (typeof TRANSPORTS)[number],
    readonly stream: Stream,
    private readonly members: readonly Member[],
    private readonly dice: Dice,
  ) {
    this.#startOver();
  }

  hasSeen(write: string): boolean {
    return this.#events.slice(-1000).some(({ data }) => JSON.stringify(data).includes(write));
  }

  async run(signal: AbortSignal): Promise<void> {
    const follow = { socket: this.#bySocket, poll: this.#byPolling, sse: this.#byServerSentEvents }[
      this.transport
    ];
    while (!signal.aborted) {
      const client = await anyClient(this.members, this.dice);
      const problem = await follow(client).catch(() => undefined);
      if (problem?.code === 'cursor_expired') this.#startOver();
      else if (problem && problem.status !== 503)
        throw new Error(`${this.transport} got ${JSON.stringify(problem)}`);
      else await sleep(RETRY_MS);
    }
  }

  #startOver(): void {
    this.#cursor = undefined;
    this.#events = [];
    this.stretches.push({ subscriber: this.transport, stream: this.stream, events: this.#events });
  }

  #take({ events, cursor }: { events: SeenEvent[]; cursor: string }): void {
    this.#events.push(...events);
    this.#cursor = cursor;
  }

  get #path(): string {
    return `/v1/events?stream=${this.stream}${this.#cursor ? `&after=${this.#cursor}` : ''}`;
  }

  // Each follows until its connection ends, and gives the problem that ended it, if any.

  readonly #byPolling = async (client: Client): Promise<Json> => {
    for (;;) {
      const { status, body } = await client.get(`${this.#path}&wait=25`);
      if (status !== 200) return body;
      this.#take(body);
    }
  };

  readonly #bySocket = async (client: Client): Promise<Json> => {
    const { raw } = await client.connect();
    // A socket cannot ask for the oldest event kept, and one that joined late could miss the last write.
    const first = this.#cursor ? undefined : await client.get(this.#path);
    return new Promise((end) => {
      if (first?.status === 200) this.#take(first.body);
      if (!this.#cursor || !raw.connected) return end(first?.status === 200 ? undefined : first?.body);
      raw.on('events', (batch) => this.#take(batch)).on('disconnect', () => end(undefined));
      raw.on('unsubscribed', ({ error }) => end(error));
      raw.emit(
        'subscribe',
        { stream: this.stream, after: this.#cursor },
        ({ error }: Json) => error && end(error),
      );
    }).finally(() => raw.close());
  };

  readonly #byServerSentEvents = async (client: Client): Promise<Json> => {
    const { response, frames } = await client.listen(this.#path);
    let problem: Json;
    let refusal = '';
    response.on('data', (chunk: string) => {
      if (response.statusCode !== 200) refusal += chunk;
      for (const { id, event, data } of frames.splice(0)) {
        if (event === 'problem') problem = JSON.parse(data ?? '');
        else if (id) this.#take({ events: data ? [JSON.parse(data)] : [], cursor: id });
      }
    });
    await new Promise((closed) => response.once('close', closed));
    return refusal ? JSON.parse(refusal) : problem;
  };
}
