import * as z from 'zod';
import { listCues } from '../../engine/actions/list-cues.js';
import { OPERATIONS } from '../../engine/attributes/operations.js';
import * as systems from '../../engine/attributes/system-commands.js';
import { getAttribute, setAttribute } from '../../engine/effects/attribute-commands.js';
import * as effects from '../../engine/effects/effect-commands.js';
import { pageOf } from '../queries.js';
import { documented } from '../route.js';
import { abilitySystemSchema, attributeValuesSchema } from './ability-views.js';
import { operationRoute } from './operation-route.js';
import { cueHandlerSchema } from './views.js';

export const SYSTEM_ERRORS = ['no_ability_system'] as const;
export const NAMING_ERRORS = [...SYSTEM_ERRORS, 'unknown_reference'] as const;

const explanationSchema = documented(
  'AttributeExplanation',
  attributeValuesSchema.extend({
    name: z.string(),
    set: z.string(),
    modifiers: z.array(
      z.object({
        effect: z.string(),
        handle: z.string(),
        source: z.string().nullable(),
        op: z.enum(OPERATIONS),
        channel: z.int(),
        magnitude: z.number().describe('For one stack.'),
        stacks: z.int(),
        value: z.number().describe('With its stacks counted in.'),
        inhibited: z.boolean().describe('If so, it is listed and does not count.'),
      }),
    ),
    unclamped: z.number().nullable(),
    clamp: z.object({
      min: z.number().nullable(),
      max: z.number().nullable(),
      minAttribute: z.string().nullable(),
      maxAttribute: z.string().nullable(),
      applied: z.enum(['min', 'max']).nullable(),
    }),
  }),
  {
    name: 'MoveSpeed',
    set: 'Vitals',
    base: 600,
    current: 300,
    modifiers: [
      {
        effect: 'Chill',
        handle: 'effect-1',
        source: 'hero-2',
        op: 'MultiplyAdditive',
        channel: 0,
        magnitude: 0.5,
        stacks: 1,
        value: 0.5,
        inhibited: false,
      },
    ],
    unclamped: 300,
    clamp: { min: 0, max: null, minAttribute: null, maxAttribute: null, applied: null },
  },
);

const appliedSchema = documented(
  'AppliedEffect',
  z.object({
    handle: z.string().nullable().describe('Null for an instant effect.'),
    stacks: z.int(),
    skipped: z.array(z.string()).describe('The attributes that it modifies and that the target lacks.'),
  }),
  { handle: 'effect-1', stacks: 1, skipped: [] },
);

const cueSchema = documented(
  'Cue',
  z.object({
    tag: z.string(),
    firedBy: z.array(
      z.object({ kind: z.enum(['effect', 'ability']), name: z.string(), feature: z.string().nullable() }),
    ),
    handledBy: z.array(cueHandlerSchema).describe('Empty for a cue that nothing handles.'),
  }),
  { tag: 'GameplayCue.Poison', firedBy: [{ kind: 'effect', name: 'Poison', feature: null }], handledBy: [] },
);

export const abilitySystemRoutes = {
  getAbilitySystem: operationRoute('GET /actors/{actor}/ability-system', systems.getAbilitySystem, {
    summary: 'Read the ability system that an actor has or uses',
    reply: abilitySystemSchema,
    errors: SYSTEM_ERRORS,
  }),
  getAttribute: operationRoute('GET /actors/{actor}/attributes/{attribute}', getAttribute, {
    summary: 'Explain why an attribute has its value',
    reply: explanationSchema,
    errors: SYSTEM_ERRORS,
  }),
  setAttribute: operationRoute('PUT /actors/{actor}/attributes/{attribute}', setAttribute, {
    summary: "Set an attribute's base value",
    example: { base: 80 },
    reply: explanationSchema,
    errors: SYSTEM_ERRORS,
  }),
  applyEffect: operationRoute('POST /actors/{actor}/effects', effects.applyEffect, {
    summary: 'Apply an effect',
    description:
      'A refusal has a `reason`: Immune, TagRequirements, Chance, Custom, Overflow, SetByCallerMissing or NotFinite.',
    example: { effect: 'Poison', stacks: 2 },
    reply: appliedSchema,
    errors: [...NAMING_ERRORS, 'feature_inactive', 'effect_refused'],
  }),
  removeEffect: operationRoute('DELETE /actors/{actor}/effects/{handle}', effects.removeEffect, {
    summary: 'Remove an effect, or some of its stacks',
    query: z.strictObject({
      stacks: z.coerce.number<number>().int().min(1).optional().describe('All of them by default.'),
    }),
    errors: SYSTEM_ERRORS,
  }),
  removeEffects: operationRoute('POST /actors/{actor}/effect-removals', effects.removeEffects, {
    summary: 'Remove every effect that matches a query',
    example: { query: { grantedTags: { any: ['Status.Stunned'] } } },
    reply: documented('RemovedEffects', z.object({ handles: z.array(z.string()) }), {
      handles: ['effect-1'],
    }),
    errors: NAMING_ERRORS,
  }),
  addTag: operationRoute('PUT /actors/{actor}/tags/{tag}', systems.addTag, {
    summary: 'Add a loose tag, which counts once',
    reply: documented('TagCount', z.object({ tag: z.string(), count: z.int() }), {
      tag: 'Status.Stunned',
      count: 1,
    }),
    errors: NAMING_ERRORS,
  }),
  removeTag: operationRoute('DELETE /actors/{actor}/tags/{tag}', systems.removeTag, {
    summary: 'Remove a loose tag. What effects and abilities grant stays',
    errors: NAMING_ERRORS,
  }),
  queryTags: operationRoute('POST /actors/{actor}/tag-queries', systems.queryTags, {
    summary: "Test a system's tags",
    isQuery: true,
    example: { query: { any: ['Status'] } },
    reply: documented('TagMatch', z.object({ matches: z.boolean() }), { matches: true }),
    errors: NAMING_ERRORS,
  }),
  listCues: operationRoute('GET /cues', listCues, {
    summary: 'List cues, with what fires each and what handles it',
    reply: pageOf(cueSchema),
  }),
};
