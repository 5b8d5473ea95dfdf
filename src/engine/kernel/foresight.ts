import type { Timer } from './timer-queue.js';

/** A tick may end its own effect, as poison does by killing. Timers that have each fired this often are taken to go on. */
const WORK_TO_TRUST_A_TIMER = 1000;
/** Keeps a look at timers that only wait far cheaper than the work that came before it. */
const WORK_TO_READ_A_TIMER = 100;

/**
 * How often the repeating timers would fire in all, or 0 if the work that is `spent` is too little to tell by.
 * It looks no further than the first timer that fires only once, since that one may stop the others.
 */
export function foreseeFirings(timers: Iterable<Timer>, targetUs: number, spent: number): number {
  const repeats: [atUs: number, periodUs: number][] = [];
  let [horizonUs, credit] = [targetUs, spent];
  for (const { kind, owner, deadline } of timers) {
    const periodUs = kind.periodOf?.(owner);
    credit -= periodUs ? WORK_TO_TRUST_A_TIMER : WORK_TO_READ_A_TIMER;
    if (credit < 0) return 0;
    if (periodUs) repeats.push([deadline.atUs, periodUs]);
    else horizonUs = Math.min(horizonUs, deadline.atUs);
  }
  let firings = 0;
  for (const [atUs, periodUs] of repeats) firings += Math.max(0, Math.floor((horizonUs - atUs) / periodUs));
  return firings;
}
