import { Injectable } from '@nestjs/common';
import { NO_HOLD } from '../../engine/features/dependency.js';
import type { Holder } from '../../engine/features/machines.js';
import { higherOf, type DestinationState } from '../../engine/features/states.js';
import type { Holds } from '../../engine/kernel/header.js';
import { NameMap } from '../../engine/kernel/name-map.js';

/** Which worlds hold which features. A hold outlives a missing plugin, as a target does. */
@Injectable()
export class WorldHolds {
  readonly #byWorld = new Map<string, Holds>();
  readonly #byFeature = new NameMap<Map<string, DestinationState>>();

  /** Returns the features that the world held or now holds. */
  replace(world: string, holds: Holds): string[] {
    const before = this.of(world);
    for (const { feature } of before) this.#byFeature.get(feature)?.delete(world);
    for (const { feature, state } of holds) {
      const holders = this.#byFeature.get(feature) ?? new Map<string, DestinationState>();
      this.#byFeature.set(feature, holders.set(world, higherOf(state, holders.get(world) ?? NO_HOLD)));
    }
    if (holds.length > 0) this.#byWorld.set(world, holds);
    else this.#byWorld.delete(world);
    return [...new Set([...before, ...holds].map(({ feature }) => feature))];
  }

  of(world: string): Holds {
    return this.#byWorld.get(world) ?? [];
  }

  highestOn(feature: string): DestinationState {
    let highest = NO_HOLD;
    for (const state of this.#byFeature.get(feature)?.values() ?? []) {
      if (state === 'Active') return state;
      highest = higherOf(highest, state);
    }
    return highest;
  }

  holdersOf(feature: string): Holder[] {
    return Array.from(this.#byFeature.get(feature) ?? [], ([name, state]) => ({
      kind: 'world',
      name,
      state,
    }));
  }
}
