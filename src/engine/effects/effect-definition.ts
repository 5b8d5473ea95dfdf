import * as z from 'zod';
import { channelSchema, operationSchema } from '../attributes/operations.js';
import { ATTRIBUTES } from '../formulas/formula-scope.js';
import { formulaSchema, inspectLeniently } from '../formulas/formula.js';
import { reference, typedEntry } from '../kernel/markers.js';
import { findFields } from '../kernel/plain-data.js';
import { caselessEnum } from '../kernel/schemas.js';
import { bindEntry, type BoundEntry, type WorldContent } from '../kernel/world-content.js';
import { tagListSchema, tagRequirementSchema } from '../tags/tag-query.js';
import { customSchema, EXECUTIONS } from './calculations.js';
import { EFFECT_COMPONENTS, type EffectComponentType, type EffectTags } from './effect-component.js';
import { MOST_STACKS } from './effect-spec.js';
import { followedBy, magnitudeSchema } from './magnitude.js';

export const EFFECTS = 'effects';

export const effectListSchema = z.array(reference(EFFECTS)).prefault([]);

const modifierSchema = z.strictObject({
  attribute: reference(ATTRIBUTES),
  op: operationSchema,
  magnitude: magnitudeSchema,
  channel: channelSchema
    .default(0)
    .describe("Channels are evaluated in order, each result being the next one's base."),
  sourceTags: tagRequirementSchema.optional().describe('Tested on application.'),
  targetTags: tagRequirementSchema.optional().describe('Tested on application.'),
});

const outputSchema = z.strictObject({
  attribute: reference(ATTRIBUTES),
  op: operationSchema,
  formula: formulaSchema,
});

const stackingSchema = z.strictObject({
  type: caselessEnum(['AggregateByTarget', 'AggregateBySource']).default('AggregateByTarget'),
  limit: z.int().min(0).max(MOST_STACKS).default(0).describe('0 is no limit.'),
  durationPolicy: caselessEnum(['Refresh', 'NeverRefresh', 'Extend']).default('Refresh'),
  periodPolicy: caselessEnum(['Reset', 'NeverReset']).default('Reset'),
  expirationPolicy: caselessEnum([
    'ClearEntireStack',
    'RemoveSingleStackAndRefreshDuration',
    'RefreshDuration',
  ]).default('ClearEntireStack'),
  factorInStackCount: z.boolean().default(true),
  overflowEffects: effectListSchema.describe('Applied on each application at the limit.'),
  denyOverflow: z.boolean().default(false),
  clearOnOverflow: z.boolean().default(false).describe('With denyOverflow, also removes the stack.'),
});

export const effectSchema = z.strictObject({
  duration: z
    .union([magnitudeSchema, caselessEnum(['Infinite'])])
    .optional()
    .describe('In seconds. Left out, the effect is instant.'),
  period: magnitudeSchema.optional().describe('Seconds between ticks, each of which changes base values.'),
  executeOnApplication: z.boolean().default(true),
  periodInhibitionPolicy: caselessEnum(['NeverReset', 'ResetPeriod', 'ExecuteAndResetPeriod']).default(
    'NeverReset',
  ),
  modifiers: z.array(modifierSchema).prefault([]),
  executions: z
    .array(z.union([z.strictObject({ outputs: z.array(outputSchema) }), customSchema(EXECUTIONS)]))
    .prefault([]),
  stacking: stackingSchema.optional(),
  cues: tagListSchema,
  components: z.array(typedEntry(EFFECT_COMPONENTS)).prefault([]),
});

export type EffectDefinition = z.output<typeof effectSchema>;

/** A definition, with what follows from it worked out once. */
export interface Effect extends Omit<EffectDefinition, 'components'>, EffectTags {
  readonly components: readonly BoundEntry<EffectComponentType>[];
  /** The source's attributes that it goes on reading, or `all` when code may read any. */
  readonly sourceAttributes: readonly string[] | 'all';
  readonly watchesTags: boolean;
  readonly repelsOthers: boolean;
  /** The modifiers whose formulas read `stacks`, by their places. */
  readonly readStacks: readonly number[];
}

/** One whose definition is gone does nothing, and waits to be torn down. */
export function effectOf(content: WorldContent, name: string): Effect {
  return content.derive(resolve, name);
}

function resolve(content: WorldContent, name: string): Effect {
  const definition =
    (content.catalog.find(EFFECTS, name)?.definition as EffectDefinition | undefined) ??
    effectSchema.parse({});
  const components = definition.components.map((entry) =>
    bindEntry<EffectComponentType>(content, EFFECT_COMPONENTS, entry),
  );
  const tags = components.map(({ type, params }) => type.tagsOf?.(params) ?? {});
  const gather = (list: keyof EffectTags): string[] => [...new Set(tags.flatMap((each) => each[list] ?? []))];
  const readsStacks = (modifier: unknown): boolean =>
    findFields(modifier, 'formula').some(
      ({ value }) => typeof value === 'string' && inspectLeniently(value).builtIns.includes('stacks'),
    );
  return {
    ...definition,
    components,
    assetTags: gather('assetTags'),
    grantedTags: gather('grantedTags'),
    blockedAbilityTags: gather('blockedAbilityTags'),
    sourceAttributes: sourceAttributesOf(content, definition),
    watchesTags: components.some(({ type }) => type.fateUnder !== undefined),
    repelsOthers: components.some(({ type }) => type.repels !== undefined),
    readStacks: definition.modifiers.flatMap((modifier, index) => (readsStacks(modifier) ? [index] : [])),
  };
}

function sourceAttributesOf(
  content: WorldContent,
  { modifiers, executions }: EffectDefinition,
): Effect['sourceAttributes'] {
  if (findFields([modifiers, executions], 'custom').length > 0) return 'all';
  const followed = modifiers
    .flatMap(({ magnitude }) => followedBy(magnitude) ?? [])
    .filter(({ from }) => from === 'Source');
  const inFormulas = findFields([modifiers, executions], 'formula')
    .flatMap(({ value }) => inspectLeniently(String(value)).names)
    .filter(({ party }) => party === 'source');
  return [
    ...new Set([
      ...followed.map(({ attribute }) => attribute),
      ...inFormulas.map(({ name }) => content.declaredName(ATTRIBUTES, name) ?? name),
    ]),
  ];
}
