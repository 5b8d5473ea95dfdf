import { setImmediate as nextTurn } from 'node:timers/promises';

const MOST_TURNS = 8;

/**
 * Resolves after a turn of the event loop in which `count` has stood still, or after a few in any case. A
 * turn costs far less than a commit, so it pays to let what is arriving arrive.
 */
export async function lullIn(count: () => number): Promise<void> {
  for (let turn = 0; turn < MOST_TURNS; turn += 1) {
    const before = count();
    await nextTurn();
    if (count() === before) return;
  }
}
