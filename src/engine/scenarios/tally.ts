import type { WorldEvent } from '../kernel/kernel.js';
import { foldName } from '../kernel/names.js';

export interface Score {
  dealt: number;
  taken: number;
  /** The time of its first death. */
  killedAt: number | null;
}

type AttributeChange = {
  readonly actor: string;
  readonly attribute: string;
  readonly current: number;
  readonly previous: number;
  readonly effect?: string;
  readonly source?: string;
};

/** Counts damage and deaths from a world's events. */
export class Tally {
  readonly #scores = new Map<string, Score>();
  readonly #health: readonly string[];

  /** Damage is what effects take from the `health` attributes, and death is the last of them at 0. */
  constructor(health: readonly string[]) {
    this.#health = health.map(foldName);
  }

  of(actor: string): Score {
    let score = this.#scores.get(actor);
    if (!score) this.#scores.set(actor, (score = { dealt: 0, taken: 0, killedAt: null }));
    return score;
  }

  count({ type, time, data }: WorldEvent): void {
    if (type !== 'attribute.changed') return;
    const { actor, attribute, current, previous, effect, source } = data as AttributeChange;
    const name = foldName(attribute);
    if (current >= previous || !this.#health.includes(name)) return;
    if (name === this.#health.at(-1) && current <= 0) this.of(actor).killedAt ??= time;
    if (effect === undefined) return;
    this.of(actor).taken += previous - current;
    if (source !== undefined && source !== actor) this.of(source).dealt += previous - current;
  }
}
