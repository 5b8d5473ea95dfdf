import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareNames } from './names.js';
import { pageBy, type KeyedPage } from './paging.js';

test('the pages hold every item once, in order, and only the last has no next', () => {
  const anyKeys = fc.uniqueArray(fc.stringMatching(/^[aAbB1]{1,4}$/), { maxLength: 60, size: 'max' });
  const property = fc.property(anyKeys, fc.integer({ min: 1, max: 9 }), (keys, limit) => {
    const pages: KeyedPage<string>[] = [];
    do pages.push(pageBy(keys, String, { limit, page: pages.at(-1)?.next }, String));
    while (pages.at(-1)?.next !== undefined);
    expect(pages.flatMap(({ items }) => items)).toEqual(keys.toSorted(compareNames));
    expect(pages).toHaveLength(Math.max(1, Math.ceil(keys.length / limit)));
  });
  fc.assert(property, { seed: 1 });
});
