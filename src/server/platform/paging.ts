import { compareNames } from '../../engine/kernel/names.js';
import { DEFAULT_PAGE_SIZE, type Page, type PageQuery } from '../../protocol/queries.js';
import { invalidInput } from './parse-input.js';

const TOKEN_PREFIX = 'after:';

/** A token holds the last key seen, not an offset, so that a list that changes repeats and skips nothing. */
export function pageToken(lastKey: string): string {
  return Buffer.from(TOKEN_PREFIX + lastKey).toString('base64url');
}

export function keyOfPageToken(token: string, shape = /^/): string {
  const text = Buffer.from(token, 'base64url').toString();
  const key = text.slice(TOKEN_PREFIX.length);
  if (text.startsWith(TOKEN_PREFIX) && shape.test(key)) return key;
  throw invalidInput('page', 'Expected the `next` of an earlier page of this list.');
}

/** One page of a list that `compareNames` has sorted by key. */
export function paginate<Item>(
  sorted: readonly Item[],
  keyOf: (item: Item) => string,
  query: PageQuery,
): Page<Item> {
  const after = query.page === undefined ? undefined : keyOfPageToken(query.page);
  const rest = after === undefined ? sorted : sorted.filter((item) => compareNames(keyOf(item), after) > 0);
  const items = rest.slice(0, query.limit ?? DEFAULT_PAGE_SIZE);
  const last = items.at(-1);
  return last !== undefined && rest.length > items.length
    ? { items, next: pageToken(keyOf(last)) }
    : { items };
}
