import * as z from 'zod';
import { ACTIVATION_REASONS } from '../../engine/abilities/activation-checks.js';
import { CUE_EVENTS } from '../../engine/effects/cues.js';
import { REFUSAL_REASONS } from '../../engine/effects/effect-component.js';
import { attributeValuesSchema } from './ability-views.js';
import { vectorSchema } from './views.js';

const about = z.object({ actor: z.string().describe("The system's owner.") });
const source = z.string().optional();
const effect = about.extend({ effect: z.string() });
const instance = effect.extend({ handle: z.string() });
const ability = about.extend({ ability: z.string() });
const grant = ability.extend({ handle: z.string(), level: z.number(), input: z.string().nullable() });
const run = ability.extend({ activation: z.string() });
const predictionKey = z.union([z.string(), z.number()]).optional();

export const ABILITY_EVENTS = {
  'ability-system.removed': about.describe('It went with its last grant, and its owner lives on.'),
  'attribute.changed': about
    .extend({
      attribute: z.string(),
      ...attributeValuesSchema.shape,
      previous: z.number(),
      effect: z.string().optional(),
      source,
    })
    .describe('After clamping. `previous` is the earlier current value.'),
  'attributes.added': about.extend({ attributes: z.record(z.string(), attributeValuesSchema) }),
  'attributes.removed': about.extend({ attributes: z.array(z.string()) }),
  'tag.changed': about.extend({ tag: z.string(), count: z.int() }),
  'effect.applied': effect.extend({
    handle: z.string().nullable(),
    source,
    level: z.number(),
    stacks: z.int(),
    remaining: z.number().nullable().optional(),
    inhibited: z.boolean().optional(),
    tags: z.array(z.string()).optional(),
  }),
  'effect.executed': effect
    .extend({ source })
    .describe('An instant effect, or one tick, changed base values.'),
  'effect.stack-changed': instance.extend({
    stacks: z.int(),
    previous: z.int(),
    remaining: z.number().nullable(),
  }),
  'effect.renewed': instance
    .extend({ remaining: z.number() })
    .describe('Its time ran out, and its policy started it again.'),
  'effect.inhibition-changed': instance.extend({ inhibited: z.boolean() }),
  'effect.removed': instance.extend({ expired: z.boolean() }),
  'effect.refused': effect.extend({ reason: z.enum(REFUSAL_REASONS), source }),
  'effect.modifier-skipped': effect
    .extend({ attribute: z.string() })
    .describe('The target lacks that attribute.'),
  'ability.granted': grant.extend({ cooldownTags: z.array(z.string()) }),
  'ability.regranted': grant.describe('Its level or its input changed.'),
  'ability.revoked': ability.extend({ handle: z.string() }),
  'ability.activated': run.extend({ level: z.number(), predictionKey }),
  'ability.committed': run.extend({ cost: z.boolean(), cooldown: z.boolean() }),
  'ability.ended': run.extend({
    cancelled: z.boolean(),
    reason: z.string().optional().describe('Why it was cancelled.'),
  }),
  'ability.refused': ability.extend({
    reason: z.enum(ACTIVATION_REASONS),
    detail: z.string(),
    predictionKey,
  }),
  'gameplay-event': about.extend({
    tag: z.string(),
    instigator: source,
    target: source,
    magnitude: z.number().optional(),
  }),
  cue: about.extend({
    tag: z.string(),
    event: z.enum(CUE_EVENTS),
    source,
    magnitude: z.number().optional(),
    location: vectorSchema.optional(),
    normal: vectorSchema.optional(),
    stillRunning: z.boolean().optional().describe('With `Removed`: another effect keeps it going.'),
  }),
} as const;
