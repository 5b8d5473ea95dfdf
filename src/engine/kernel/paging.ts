import * as z from 'zod';
import { compareNames } from './names.js';

/** Of a query that lists. `page` is the `next` of the page before. */
export const pageFields = { limit: z.int().min(1).optional(), page: z.string().optional() };

export interface PageRequest {
  readonly limit?: number | undefined;
  readonly page?: string | undefined;
}

export interface KeyedPage<Item> {
  readonly items: Item[];
  readonly next?: string;
}

/** One page, in order of key. Without a limit it holds everything. */
export function pageBy<Item, View>(
  all: Iterable<Item>,
  keyOf: (item: Item) => string,
  { limit = Infinity, page: after }: PageRequest,
  describe: (item: Item) => View,
): KeyedPage<View> {
  const byKey = (first: Item, second: Item): number => compareNames(keyOf(first), keyOf(second));
  let kept: Item[] = [];
  let beyond: string | undefined;
  // Only about two pages are ever sorted, since a world may hold a million actors.
  for (const item of all) {
    const key = keyOf(item);
    if (after !== undefined && compareNames(key, after) <= 0) continue;
    if (beyond !== undefined && compareNames(key, beyond) > 0) continue;
    if (kept.push(item) <= 2 * (limit + 1)) continue;
    kept = kept.sort(byKey).slice(0, limit + 1);
    beyond = keyOf(kept[limit] ?? item);
  }
  const items = kept.sort(byKey).slice(0, limit);
  const last = items.at(-1);
  return {
    items: items.map(describe),
    ...(last !== undefined && kept.length > limit && { next: keyOf(last) }),
  };
}
