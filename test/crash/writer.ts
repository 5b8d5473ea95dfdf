import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, Json } from '../support/client.js';
import { anyClient, type Member } from './deployment.js';
import type { Dice } from './dice.js';
import { lastOrderFor, orderFor, type Order } from './game.js';
import type { Stream, Write } from './history.js';

// Any sooner, and refusals would be most of the work of a server that is recovering.
const RETRY_MS = 150;
const RECENT_WRITES = 5;

interface Attempted extends Write {
  readonly order: Order;
  readonly hasKey: boolean;
  readonly answers: string[];
}

/** Sends one write after another to one stream, and notes each answer. */
export class Writer {
  readonly writes: Attempted[] = [];
  acknowledged = 0;
  /** Attempts that a kill cut short, which left it not knowing whether they were applied. */
  interrupted = 0;

  constructor(
    private readonly name: string,
    readonly stream: Stream,
    private readonly members: readonly Member[],
    private readonly dice: Dice,
  ) {}

  async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const id = `${this.name}-${this.writes.length}`;
      const { interrupted } = this;
      await this.#send(this.#note(id, orderFor(this.stream, id, this.dice), !this.dice.oneIn(4)));
      // A repeat of what was answered just before a kill needs its receipt to have survived.
      const repeated = this.dice.pick(this.writes.slice(-RECENT_WRITES));
      const repeats = this.dice.oneIn(8) || this.interrupted > interrupted;
      if (repeats && repeated.hasKey) await this.#send(repeated);
    }
  }

  /** Returns the id of a write that every subscriber of the stream should come to see. */
  async finish(): Promise<string> {
    const id = `${this.name}-last`;
    await this.#send(this.#note(id, lastOrderFor(this.stream, id), true));
    return id;
  }

  #note(id: string, order: Order, hasKey: boolean): Attempted {
    const write = { id, stream: this.stream, parts: order.parts, order, hasKey, answers: [] };
    this.writes.push(write);
    return write;
  }

  /** A write with a key is tried until it is answered. One without is not safe to send again. */
  async #send(write: Attempted): Promise<void> {
    for (;;) {
      const reply = await this.#attempt(await anyClient(this.members, this.dice), write);
      if (reply === undefined) this.interrupted += 1;
      // A state request that another overtakes has been stored all the same.
      else if (reply.status < 300 || reply.body.code === 'superseded') {
        write.answers.push(write.order.essenceOf(reply.body));
        this.acknowledged += 1;
        return;
      } else if (reply.status !== 503) throw new Error(`${write.id} was refused: ${reply.text}`);
      if (!write.hasKey && reply?.body.code !== 'not_ready') return;
      await sleep(RETRY_MS);
    }
  }

  #attempt(client: Client, { id, order, hasKey }: Attempted): Promise<Json> {
    return client
      .post(order.path, order.body, hasKey ? { 'idempotency-key': id } : {})
      .catch(() => undefined);
  }
}
