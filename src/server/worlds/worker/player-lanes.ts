/** How long a predicted activation may be kept waiting for its cooldown. Any earlier, and it is refused. */
const MOST_EARLINESS_SECONDS = 0.05;

interface Waiting {
  /** The seconds by which it is early. */
  readonly earliness: () => number;
  readonly proceed: () => void;
}

/**
 * Jitter brings some of a player's activations a little before their cooldown ends. Each waits here until it
 * has, which keeps the spacing and loses no shot. That player's later commands wait behind it, and no other's.
 */
export class PlayerLanes {
  /** By player. Only one whose first command is waiting has a lane. */
  readonly #lanes = new Map<string, Waiting[]>();

  /** `guard` runs what a timer sets off. */
  constructor(private readonly guard: (act: () => void) => void) {}

  enter(player: string, waiting: Waiting): void {
    const lane = this.#lanes.get(player);
    if (lane) return void lane.push(waiting);
    this.#lanes.set(player, [waiting]);
    this.#release(player, performance.now());
  }

  #release(player: string, sinceMs: number): void {
    const lane = this.#lanes.get(player) ?? [];
    for (let first; (first = lane[0]); lane.shift()) {
      const earlyMs = first.earliness() * 1000;
      const waitedMs = performance.now() - sinceMs;
      if (earlyMs > 0 && waitedMs + earlyMs <= MOST_EARLINESS_SECONDS * 1000)
        return void setTimeout(() => this.guard(() => this.#release(player, sinceMs)), earlyMs);
      first.proceed();
    }
    this.#lanes.delete(player);
  }
}
