import { Turns } from './database/turns.js';

/** Runs the jobs of each lane one at a time, in the order in which they came. An empty lane takes no memory. */
export class Lanes {
  readonly #lanes = new Map<string, Turns>();

  /** The job that is running counts. */
  waitingIn(lane: string): number {
    return this.#lanes.get(lane)?.waiting ?? 0;
  }

  take<Value>(lane: string, job: () => Promise<Value>): Promise<Value> {
    const turns = this.#lanes.get(lane) ?? new Turns();
    this.#lanes.set(lane, turns);
    const result = turns.take(job);
    void turns.over.then(() => turns.waiting === 0 && this.#lanes.delete(lane));
    return result;
  }
}
