const KEPT_SAMPLES = 16;
/** A world reads its own clock in steps, so two honest samples can disagree by a little. */
const TOLERANCE_SECONDS = 0.005;
/** Half of what a server will wait for a cooldown, so that a command which is faster than usual is not refused. */
const MOST_LEAD_SECONDS = 0.025;

/** The world's time less ours lies between these two. */
interface Sample {
  readonly least: number;
  readonly most: number;
}

/** A world's time as seen from here, from the fastest of the latest round trips. All times are in seconds. */
export class WorldClock {
  #samples: Sample[] = [];
  #bounds: Sample | undefined;
  /** By how much a command is usually slower than the fastest. */
  #lead = 0;
  #isRunning = false;
  #latest = 0;

  constructor(readonly localNow: () => number = () => performance.now() / 1000) {}

  /** What the world's clock reads now. It never goes back, short of a new snapshot. */
  get now(): number {
    if (!this.#isRunning || !this.#bounds) return this.#latest;
    const offset = (this.#bounds.least + this.#bounds.most) / 2;
    return (this.#latest = Math.max(this.#latest, this.localNow() + offset));
  }

  /** What it will read when a command that is sent now gets there. */
  get onArrival(): number {
    return this.#isRunning && this.#bounds ? this.localNow() + this.#bounds.most + this.#lead : this.#latest;
  }

  get roundTrip(): number | undefined {
    return this.#bounds && this.#isRunning ? Math.max(0, this.#bounds.most - this.#bounds.least) : undefined;
  }

  /** From a snapshot, before which the world may have been down. */
  restart(time: number, isRunning: boolean): void {
    [this.#latest, this.#isRunning, this.#samples, this.#bounds] = [time, isRunning, [], undefined];
  }

  /** The world has been at this time. */
  observe(time: number): void {
    this.#latest = Math.max(this.#latest, time);
  }

  /** The answer, just now, to a question that was sent at `askedAt` by `localNow`. */
  sample(askedAt: number, time: number): void {
    this.observe(time);
    const samples = [...this.#samples, { least: time - this.localNow(), most: time - askedAt }].slice(
      -KEPT_SAMPLES,
    );
    // A world that is overloaded loses time, and what was measured before then no longer holds.
    for (; ; samples.shift()) {
      const least = Math.max(...samples.map((each) => each.least));
      const most = Math.min(...samples.map((each) => each.most));
      if (least > most + TOLERANCE_SECONDS && samples.length > 1) continue;
      const usual =
        samples.map((each) => each.most).sort((a, b) => a - b)[Math.floor(samples.length / 2)] ?? most;
      [this.#samples, this.#bounds] = [samples, { least, most }];
      this.#lead = Math.min(MOST_LEAD_SECONDS, usual - most);
      return;
    }
  }
}
