import type { Kernel } from '../kernel/kernel.js';
import { allResults, mapResult, type Result } from '../kernel/result.js';
import { TAGS } from './tag-name.js';
import { QUERY_TESTS, TAG_TESTS, type TagQuery } from './tag-query.js';

/** The declared spelling of a tag that a command names, after redirects. */
export function useTag({ content, definitions }: Kernel, tag: string): Result<string> {
  return definitions.find(TAGS, content.redirect(tag));
}

export function useTags(kernel: Kernel, tags: readonly string[]): Result<string[]> {
  return mapResult(
    allResults(tags, (tag) => useTag(kernel, tag)),
    (declared) => [...new Set(declared)],
  );
}

export function useTagQuery(kernel: Kernel, query: TagQuery): Result<TagQuery> {
  for (const test of TAG_TESTS) {
    const tags = query[test];
    if (tags) return mapResult(useTags(kernel, tags), (declared) => ({ [test]: declared }));
  }
  const test = QUERY_TESTS.find((each) => query[each]) ?? 'allOf';
  return mapResult(
    allResults(query[test] ?? [], (inner) => useTagQuery(kernel, inner)),
    (queries) => ({ [test]: queries }),
  );
}

/** A map keyed by tags, such as set-by-caller values. */
export function useTagKeys<Value>(
  kernel: Kernel,
  entries: Readonly<Record<string, Value>>,
): Result<Record<string, Value>> {
  const declared = allResults(Object.entries(entries), ([tag, value]) =>
    mapResult(useTag(kernel, tag), (name) => [name, value] as const),
  );
  return mapResult(declared, (pairs) => Object.fromEntries(pairs));
}
