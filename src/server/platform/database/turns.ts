/** Runs jobs one at a time, in the order in which they came. */
export class Turns {
  #last: Promise<unknown> = Promise.resolve();
  #waiting = 0;

  get waiting(): number {
    return this.#waiting;
  }

  /** Resolves once those that are waiting now have ended. */
  get over(): Promise<unknown> {
    return this.#last;
  }

  take<Value>(job: () => Promise<Value>): Promise<Value> {
    this.#waiting += 1;
    const result = this.#last.then(job);
    this.#last = result.catch(() => undefined).finally(() => (this.#waiting -= 1));
    return result;
  }
}
