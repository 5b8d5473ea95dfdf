import type { HostedWorld } from './hosted-world.js';
import type { Outbox } from './outbox.js';

const SLICE_MS = 4;
const ROUND_MS = 8;
const BACKED_UP_MS = 5;

/** Gives the worlds that have work a slice each in turn, and lets messages in between rounds. */
export class Scheduler {
  readonly #awake = new Set<HostedWorld>();
  #isScheduled = false;

  constructor(
    private readonly outbox: Outbox,
    private readonly afterRound: () => void,
  ) {}

  wake(world: HostedWorld): void {
    this.#awake.add(world);
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    setImmediate(() => this.#runRound());
  }

  forget(world: HostedWorld): void {
    this.#awake.delete(world);
  }

  #runRound(): void {
    if (this.outbox.isBackedUp) return void setTimeout(() => this.#runRound(), BACKED_UP_MS);
    const endMs = performance.now() + ROUND_MS;
    for (const world of this.#awake) {
      this.#awake.delete(world);
      world.runSlice(performance.now() + SLICE_MS);
      if (performance.now() >= endMs) break;
    }
    this.afterRound();
    this.#isScheduled = this.#awake.size > 0;
    if (this.#isScheduled) setImmediate(() => this.#runRound());
  }
}
