import { refusal } from '../errors.js';
import { flagOf, type Limits } from '../limits.js';

/** A reply counts as one more request for each so many bytes. */
const BYTES_IN_A_REQUEST = 64 * 1024;
const LONGEST_DEBT_SECONDS = 5;

/** How much one player may still ask for, over all its tokens and connections. It fills up again within a second. */
export class Allowance {
  #spent = 0;
  #lastMs = 0;
  #connections = 0;
  #lastRead: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly limits: Pick<Limits, 'maxPlayerRequestsPerSecond' | 'maxPlayerConnections'>,
    private readonly nowMs: () => number = () => performance.now(),
  ) {}

  get #perSecond(): number {
    return this.limits.maxPlayerRequestsPerSecond;
  }

  /** Counts a connection until it calls back, or throws. */
  connect(onClose: (release: () => void) => void): void {
    const limit = this.limits.maxPlayerConnections;
    if (this.#connections >= limit) {
      throw refusal(
        'rate_limited',
        `A player may have ${limit} connections that follow events (${flagOf('maxPlayerConnections')}). Close one.`,
      );
    }
    this.#connections += 1;
    onClose(() => (this.#connections -= 1));
  }

  /** Throws, and spends nothing, unless there is enough. */
  spend(requests: number): void {
    this.#refuseAbove(this.#perSecond - requests);
    this.#spent += requests;
  }

  chargeFor(replyBytes: number): void {
    const spent = this.#spent + Math.floor(replyBytes / BYTES_IN_A_REQUEST);
    this.#spent = Math.min(spent, LONGEST_DEBT_SECONDS * this.#perSecond);
  }

  /** A read's cost is known only afterwards, so they run one at a time, and a debt stops those that wait. */
  read<Value>(read: () => Promise<Value>, bytesOf: (value: Value) => number): Promise<Value> {
    const reading = this.#lastRead.then(async () => {
      this.#refuseAbove(2 * this.#perSecond);
      const value = await read();
      this.chargeFor(bytesOf(value));
      return value;
    });
    this.#lastRead = reading.catch(() => undefined);
    return reading;
  }

  #refuseAbove(most: number): void {
    const now = this.nowMs();
    this.#spent = Math.max(0, this.#spent - ((now - this.#lastMs) / 1000) * this.#perSecond);
    this.#lastMs = now;
    if (this.#spent <= most) return;
    throw refusal(
      'rate_limited',
      `A player may send ${this.#perSecond} requests and commands a second (${flagOf('maxPlayerRequestsPerSecond')}). Send fewer.`,
    );
  }
}
