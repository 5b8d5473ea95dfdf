import { nextRandom, seedRandom, type RandomState } from '../../src/engine/kernel/random.js';

export class Dice {
  readonly #state: RandomState;

  constructor(seed: number) {
    this.#state = seedRandom(seed);
  }

  below(bound: number): number {
    return Math.floor(nextRandom(this.#state) * bound);
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  /** Each client has its own, so that its choices do not depend on how the others are timed. */
  fork(): Dice {
    return new Dice(this.below(2 ** 32));
  }
}
