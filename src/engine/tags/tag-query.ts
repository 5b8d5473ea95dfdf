import * as z from 'zod';
import { reference } from '../kernel/markers.js';
import { foldName } from '../kernel/names.js';
import { nameSchema } from '../kernel/schemas.js';
import { TAGS } from './tag-name.js';

export const TAG_TESTS = ['any', 'all', 'none', 'anyExact', 'allExact'] as const;
export const QUERY_TESTS = ['anyOf', 'allOf', 'noneOf'] as const;

/** Exactly one field is set. */
export type TagQuery = { readonly [Test in (typeof TAG_TESTS)[number]]?: readonly string[] } & {
  readonly [Test in (typeof QUERY_TESTS)[number]]?: readonly TagQuery[];
};

function querySchemaOf(tag: z.ZodType<string>, id: string): z.ZodType<TagQuery> {
  const tags = z.array(tag).optional();
  const queries = z.array(z.lazy(() => schema)).optional();
  const schema: z.ZodType<TagQuery> = z
    .strictObject({
      any: tags,
      all: tags,
      none: tags,
      anyExact: tags,
      allExact: tags,
      anyOf: queries,
      allOf: queries,
      noneOf: queries,
    })
    .refine(
      (query) => Object.keys(query).length === 1,
      `A query has exactly one of ${[...TAG_TESTS, ...QUERY_TESTS].join(', ')}.`,
    )
    .meta({ id });
  return schema;
}

export const tagListSchema = z.array(reference(TAGS)).prefault([]);

/** In a definition, where its tags are linked. */
export const tagQuerySchema = querySchemaOf(reference(TAGS), 'TagQuery');

/** In a command, which must pass it through `useTagQuery`. */
export const givenTagQuerySchema = querySchemaOf(nameSchema, 'GivenTagQuery');

export const tagRequirementSchema = z.strictObject({
  require: tagListSchema.describe('All of these.'),
  ignore: tagListSchema.describe('None of these.'),
  query: tagQuerySchema.optional(),
});

export type TagRequirement = z.output<typeof tagRequirementSchema>;

/** Holding `A.B` satisfies a test for `A`, never the reverse. */
export function satisfies(held: string, test: string): boolean {
  if (held.length !== test.length && held[test.length] !== '.') return false;
  return held.startsWith(test) || foldName(held.slice(0, test.length)) === foldName(test);
}

export function hasTag(held: readonly string[], test: string): boolean {
  return held.some((tag) => satisfies(tag, test));
}

export function hasAnyTag(held: readonly string[], tests: readonly string[]): boolean {
  return tests.some((test) => hasTag(held, test));
}

export function matchesQuery(held: readonly string[], query: TagQuery): boolean {
  const has = (test: string): boolean => hasTag(held, test);
  const hasExact = (test: string): boolean =>
    held.some((tag) => tag.length === test.length && satisfies(tag, test));
  const matches = (inner: TagQuery): boolean => matchesQuery(held, inner);
  if (query.any) return query.any.some(has);
  if (query.all) return query.all.every(has);
  if (query.none) return !query.none.some(has);
  if (query.anyExact) return query.anyExact.some(hasExact);
  if (query.allExact) return query.allExact.every(hasExact);
  if (query.anyOf) return query.anyOf.some(matches);
  return query.allOf ? query.allOf.every(matches) : !query.noneOf?.some(matches);
}

export function meetsRequirement(held: readonly string[], requirement: TagRequirement | undefined): boolean {
  if (!requirement) return true;
  const { require, ignore, query } = requirement;
  return (
    require.every((test) => hasTag(held, test)) &&
    !hasAnyTag(held, ignore) &&
    (!query || matchesQuery(held, query))
  );
}

export function isEmptyRequirement({ require, ignore, query }: TagRequirement): boolean {
  return require.length + ignore.length === 0 && !query;
}
