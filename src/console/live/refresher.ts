/** Runs a job when asked: never two at once, with a rest after each, and always once more after the last request. */
export class Refresher {
  #isWanted = false;
  #isBusy = false;

  constructor(
    /** It must not reject. */
    private readonly job: () => Promise<void>,
    private readonly restMs: number,
    private readonly signal: AbortSignal,
  ) {}

  request(): void {
    this.#isWanted = true;
    if (!this.#isBusy) void this.#run();
  }

  async #run(): Promise<void> {
    this.#isBusy = true;
    while (this.#isWanted && !this.signal.aborted) {
      this.#isWanted = false;
      await this.job();
      await new Promise((resolve) => setTimeout(resolve, this.restMs));
    }
    this.#isBusy = false;
  }
}
