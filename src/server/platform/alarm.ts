import type { Lifetime } from './lifetime.js';
import type { Log } from './log.js';

const RETRY_MS = 1000;
// Timers do not follow the wall clock when it is set, so a long sleep is taken in parts.
const LONGEST_SLEEP_MS = 10_000;

/** Runs a job when it is poked or its time comes, never twice at once. The job says how long it can sleep. */
export class Alarm {
  #timer: NodeJS.Timeout | undefined;
  #isRunning = false;
  #isPoked = false;

  constructor(
    private readonly what: string,
    private readonly job: () => Promise<number>,
    private readonly lifetime: Lifetime,
    private readonly log: Log,
  ) {
    lifetime.started.listen(() => this.poke());
  }

  poke(): void {
    if (this.#isPoked || !this.lifetime.isRunning) return;
    this.#isPoked = true;
    if (!this.#isRunning) this.#sleep(0);
  }

  #sleep(milliseconds: number): void {
    clearTimeout(this.#timer);
    if (milliseconds === Infinity) return;
    const sleepMs = Math.max(0, Math.min(milliseconds, LONGEST_SLEEP_MS));
    this.#timer = setTimeout(() => void this.#run(), sleepMs).unref();
  }

  async #run(): Promise<void> {
    if (!this.lifetime.isRunning) return;
    [this.#isRunning, this.#isPoked] = [true, false];
    const sleepMs = await this.job().catch((error: unknown) => {
      this.log.pino.error({ err: error }, `${this.what} failed, and will be tried again`);
      return RETRY_MS;
    });
    this.#isRunning = false;
    this.#sleep(this.#isPoked ? 0 : sleepMs);
  }
}
