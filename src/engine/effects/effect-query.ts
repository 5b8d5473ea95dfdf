import * as z from 'zod';
import { ATTRIBUTES } from '../formulas/formula-scope.js';
import type { Kernel } from '../kernel/kernel.js';
import { reference } from '../kernel/markers.js';
import { allResults, mapResult, type Result } from '../kernel/result.js';
import { nameSchema } from '../kernel/schemas.js';
import { givenTagQuerySchema, matchesQuery, tagQuerySchema, type TagQuery } from '../tags/tag-query.js';
import { useTagQuery } from '../tags/use-tags.js';
import { effectOf, EFFECTS } from './effect-definition.js';
import type { Evaluation } from './evaluation.js';

/** All of its fields must match. */
export interface EffectQuery {
  readonly assetTags?: TagQuery | undefined;
  readonly grantedTags?: TagQuery | undefined;
  readonly sourceTags?: TagQuery | undefined;
  readonly effect?: string | undefined;
  readonly attribute?: string | undefined;
}

function querySchemaOf(
  tags: z.ZodType<TagQuery>,
  name: (section: string) => z.ZodType<string>,
): z.ZodType<EffectQuery> {
  return z
    .strictObject({
      assetTags: tags,
      grantedTags: tags,
      sourceTags: tags,
      effect: name(EFFECTS),
      attribute: name(ATTRIBUTES).describe('One that it modifies.'),
    })
    .partial();
}

export const effectQueriesSchema = z
  .array(querySchemaOf(tagQuerySchema, reference))
  .describe('Any entry may match, and all the fields of that entry must.');

/** In a command, which must pass it through `useEffectQuery`. */
export const givenEffectQuerySchema = querySchemaOf(givenTagQuerySchema, () => nameSchema);

export function useEffectQuery(kernel: Kernel, query: EffectQuery): Result<EffectQuery> {
  const fields = allResults(Object.entries(query) as [string, string | TagQuery][], ([field, value]) => {
    const used: Result<unknown> =
      typeof value === 'string'
        ? kernel.definitions.find(field === 'effect' ? EFFECTS : ATTRIBUTES, value)
        : useTagQuery(kernel, value);
    return mapResult(used, (declared) => [field, declared] as const);
  });
  return mapResult(fields, (entries) => Object.fromEntries(entries));
}

export function matchesAny(queries: readonly EffectQuery[], candidate: Evaluation): boolean {
  const { spec, layers } = candidate;
  const effect = effectOf(layers.kernel.content, spec.effect);
  const outputs = (): { attribute: string }[] =>
    effect.executions.flatMap((execution) => ('outputs' in execution ? execution.outputs : []));
  return queries.some(
    ({ assetTags, grantedTags, sourceTags, effect: name, attribute }) =>
      (name === undefined || name === spec.effect) &&
      (attribute === undefined ||
        [...effect.modifiers, ...outputs()].some((each) => each.attribute === attribute)) &&
      (!assetTags || matchesQuery(effect.assetTags, assetTags)) &&
      (!grantedTags || matchesQuery(effect.grantedTags, grantedTags)) &&
      (!sourceTags || matchesQuery(candidate.tagsOf('source'), sourceTags)),
  );
}
