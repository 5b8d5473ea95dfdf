import { nextRandom, seedRandom, type RandomState } from '../../src/engine/kernel/random.js';

/** `FUZZ_SEED` picks other cases, and `FUZZ_SCALE` multiplies their number. */
export const SEED = Number(process.env.FUZZ_SEED ?? 1);
export const SCALE = Number(process.env.FUZZ_SCALE ?? 1);

export class Dice {
  readonly #state: RandomState = seedRandom(SEED);

  below(count: number): number {
    return Math.floor(nextRandom(this.#state) * count);
  }

  chance(probability: number): boolean {
    return nextRandom(this.#state) < probability;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)]!;
  }

  shuffle<Item>(items: readonly Item[]): Item[] {
    const left = [...items];
    return items.map(() => left.splice(this.below(left.length), 1)[0]!);
  }
}
