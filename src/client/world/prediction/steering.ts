import { isTransient } from '../../errors.js';
import { sleep } from '../../signals.js';

/** About thirty a second, which leaves most of a player's allowance for its abilities. */
const SPACING_MS = 33;

/** Sends a wish that only the latest of matters, however often it is told. */
export class Steering<Wish> {
  #next: Wish | undefined;
  /** The latest wish as text, so that a repeat is not sent. */
  #wanted: string | undefined;
  #isResting = false;

  constructor(private readonly send: (wish: Wish) => Promise<unknown>) {}

  want(wish: Wish): void {
    const text = JSON.stringify(wish);
    if (text === this.#wanted) return;
    [this.#wanted, this.#next] = [text, wish];
    if (!this.#isResting) void this.#sendAll();
  }

  async #sendAll(): Promise<void> {
    this.#isResting = true;
    for (let wish; (wish = this.#next); await sleep(SPACING_MS)) {
      const [sent, text] = [wish, this.#wanted];
      this.#next = undefined;
      this.send(sent).catch((error: unknown) => {
        if (this.#wanted !== text || !isTransient(error)) return;
        this.#wanted = undefined;
        this.want(sent);
      });
    }
    this.#isResting = false;
  }
}
