import { createContext, Script } from 'node:vm';

const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

export class LoopError extends Error {}

/** Ends a call that keeps the thread for too long, which no timer can. It sees only as far as the first `await`. */
export class LoopBreaker {
  readonly #script = new Script('call()');
  readonly #context = createContext({ call: undefined });

  constructor(private readonly seconds: number) {}

  run<Value>(call: () => Value): Value {
    const timeout = Math.min(Math.ceil(this.seconds * 1000), LONGEST_TIMEOUT_MS);
    this.#context.call = call;
    try {
      return this.#script.runInContext(this.#context, { timeout, displayErrors: false }) as Value;
    } catch (thrown) {
      if ((thrown as NodeJS.ErrnoException | null)?.code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw thrown;
      throw new LoopError(`It was stopped after ${this.seconds} s without a pause (--hook-timeout-seconds).`);
    } finally {
      this.#context.call = undefined;
    }
  }
}
