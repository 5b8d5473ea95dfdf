import type { Timer } from './timer-queue.js';

export interface Foresight {
  /** How many timers repeat. */
  readonly repeating: number;
  /** How often those would fire in all. */
  readonly firings: number;
}

/** Looks no further than the first timer that fires only once, since that one may stop the others. */
export function foresee(timers: Iterable<Timer>, targetUs: number): Foresight {
  const repeats: [atUs: number, periodUs: number][] = [];
  let horizonUs = targetUs;
  for (const { kind, owner, deadline } of timers) {
    const periodUs = kind.periodOf?.(owner);
    if (periodUs) repeats.push([deadline.atUs, periodUs]);
    else horizonUs = Math.min(horizonUs, deadline.atUs);
  }
  let firings = 0;
  for (const [atUs, periodUs] of repeats) firings += Math.max(0, Math.floor((horizonUs - atUs) / periodUs));
  return { repeating: repeats.length, firings };
}
