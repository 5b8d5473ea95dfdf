import { MICROSECONDS_PER_SECOND, toSeconds } from '../../../engine/kernel/time.js';
import type { World } from '../../../engine/world/world.js';

const MOST_LAG_US = 250_000;
const FLUSH_EVERY_MS = 1000;

export type PacedWorld = Pick<World, 'header' | 'nextDueUs' | 'advanceOnce'>;

/** Keeps a realtime world's time in step with the wall clock. */
export class Pacer {
  /** The wall time at which the world's time would have been zero. */
  #originUs: number;
  #nextFlushMs: number;

  constructor(
    private readonly world: PacedWorld,
    private readonly nowMs: () => number,
    private readonly onLag: (seconds: number) => void,
  ) {
    this.#originUs = this.#wallUs() - world.header.timeUs;
    this.#nextFlushMs = nowMs() + FLUSH_EVERY_MS;
  }

  /** How long it can be left alone: until the first tick at which something is due, or the next flush. */
  get sleepMs(): number {
    const tickUs = MICROSECONDS_PER_SECOND / this.world.header.settings.tickRate;
    const wakeUs = Math.ceil(this.world.nextDueUs / tickUs) * tickUs;
    const wakeMs = Math.min(this.#nextFlushMs, (wakeUs + this.#originUs) / 1000);
    return Math.max(0, Math.ceil(wakeMs - this.nowMs()));
  }

  /** True once a second, when the world's progress should be stored. */
  takeFlushTurn(): boolean {
    if (this.nowMs() < this.#nextFlushMs) return false;
    this.#nextFlushMs = this.nowMs() + FLUSH_EVERY_MS;
    return true;
  }

  /** Runs what is due, until `deadlineMs`. A world that cannot keep up slows down instead of falling ever further behind. */
  catchUp(deadlineMs: number): void {
    const targetUs = this.#wallUs() - this.#originUs;
    while (this.world.advanceOnce(targetUs)) {
      if (this.nowMs() < deadlineMs) continue;
      const lostUs = targetUs - Math.min(targetUs, this.world.nextDueUs) - MOST_LAG_US;
      if (lostUs > 0) {
        this.#originUs += lostUs;
        this.onLag(toSeconds(lostUs));
      }
      return;
    }
  }

  #wallUs(): number {
    return Math.floor(this.nowMs() * 1000);
  }
}
