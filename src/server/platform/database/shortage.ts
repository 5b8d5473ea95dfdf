import type { Refusal } from '../../../engine/kernel/result.js';
import { RefusalError } from '../errors.js';
import type { Log } from '../log.js';

const PROBE_EVERY_MS = 1000;

/** A write was refused for a cause that can pass, such as a full disk, and not for what it held. */
export class ShortageError extends RefusalError {}

/** Lasts from such a refusal until a trial write succeeds. */
export class Shortage {
  #refusal: Refusal | undefined;
  #over: Promise<void> = Promise.resolve();

  constructor(
    private readonly probe: () => Promise<void>,
    private readonly log: Log,
  ) {}

  /** Undefined while there is none. */
  get refusal(): Refusal | undefined {
    return this.#refusal;
  }

  get over(): Promise<void> {
    return this.#over;
  }

  note(refusal: Refusal, cause = refusal.detail): void {
    const isNew = !this.#refusal;
    this.#refusal = refusal;
    if (!isNew) return;
    this.log.pino.error({ cause }, 'the database refuses writes');
    this.#over = new Promise((end) => this.#probeUntilOver(end));
  }

  #probeUntilOver(end: () => void): void {
    const finish = (): void => {
      this.#refusal = undefined;
      this.log.pino.info('the database takes writes again');
      end();
    };
    setTimeout(() => void this.probe().then(finish, () => this.#probeUntilOver(end)), PROBE_EVERY_MS).unref();
  }
}
