import * as z from 'zod';
import * as commands from '../../engine/abilities/ability-commands.js';
import { ACTIVATION_REASONS } from '../../engine/abilities/activation-checks.js';
import { sendInput } from '../../engine/abilities/input.js';
import { sendTargetData } from '../../engine/abilities/target-data.js';
import { sendGameplayEvent } from '../../engine/attributes/system-commands.js';
import { documented } from '../route.js';
import { NAMING_ERRORS, SYSTEM_ERRORS } from './ability-systems.js';
import { grantSchema } from './ability-views.js';
import { operationRoute } from './operation-route.js';

const activationSchema = z.object({
  activation: z.string(),
  state: z.enum(['Running', 'Ended', 'Cancelled']),
});
const activationReplySchema = documented('Activation', activationSchema, {
  activation: 'activation-1',
  state: 'Running',
});
const activationsSchema = z.array(activationSchema.extend({ ability: z.string() }));

const verdictSchema = documented(
  'ActivationVerdict',
  z.object({
    canActivate: z.boolean(),
    reasons: z
      .array(z.looseObject({ reason: z.enum(ACTIVATION_REASONS), detail: z.string() }))
      .describe('Each with the tag, cost or time behind it.'),
  }),
  {
    canActivate: false,
    reasons: [
      {
        reason: 'Cooldown',
        detail: 'its owner holds Cooldown.Fireball for 1.5 s more',
        tag: 'Cooldown.Fireball',
        remaining: 1.5,
      },
    ],
  },
);

const inputReportSchema = documented(
  'InputReport',
  z.object({
    activated: activationsSchema,
    refused: z.array(z.object({ ability: z.string(), reason: z.enum(ACTIVATION_REASONS).optional() })),
    reached: activationsSchema.describe('The running abilities that it resumed or cancelled.'),
  }),
  {
    activated: [{ ability: 'Fireball', activation: 'activation-1', state: 'Running' }],
    refused: [],
    reached: [],
  },
);

export const abilityRoutes = {
  grantAbility: operationRoute('POST /actors/{actor}/abilities', commands.grantAbility, {
    summary: 'Grant an ability',
    description: 'All who give one ability share one grant, at the highest of their levels.',
    example: { ability: 'Fireball', input: 'Input.Fire' },
    reply: grantSchema,
    creates: true,
    errors: [...NAMING_ERRORS, 'feature_inactive'],
  }),
  canActivateAbility: operationRoute(
    'GET /actors/{actor}/abilities/{ability}/can-activate',
    commands.canActivateAbility,
    {
      summary: 'List every reason why an ability cannot be activated',
      reply: verdictSchema,
      errors: SYSTEM_ERRORS,
    },
  ),
  activateAbility: operationRoute(
    'POST /actors/{actor}/abilities/{ability}/activate',
    commands.activateAbility,
    {
      summary: 'Activate an ability',
      description: 'Its steps run until one waits. A refusal has the first failing check as its `reason`.',
      example: { targets: [] },
      reply: activationReplySchema,
      errors: [...NAMING_ERRORS, 'activation_refused'],
    },
  ),
  sendTargetData: operationRoute('POST /actors/{actor}/abilities/{ability}/target-data', sendTargetData, {
    summary: 'Give a waiting ability its targets or its location, which the world then checks',
    example: { location: { x: 600 } },
    reply: activationReplySchema,
    errors: [...SYSTEM_ERRORS, 'not_waiting'],
  }),
  cancelAbility: operationRoute('POST /actors/{actor}/abilities/{ability}/cancel', commands.cancelAbility, {
    summary: 'Cancel every run of an ability',
    reply: documented('Cancellations', z.object({ cancelled: z.array(z.string()) }), {
      cancelled: ['activation-1'],
    }),
    errors: SYSTEM_ERRORS,
  }),
  sendInput: operationRoute('POST /actors/{actor}/input', sendInput, {
    summary: 'Press, release, confirm or cancel an input',
    example: { input: 'Input.Fire', action: 'Press' },
    reply: inputReportSchema,
    errors: NAMING_ERRORS,
  }),
  sendGameplayEvent: operationRoute('POST /actors/{actor}/gameplay-events', sendGameplayEvent, {
    summary: 'Send a gameplay event, which fires triggers and ends waits',
    example: { tag: 'Event.Hit', magnitude: 10 },
    reply: documented('SentEvent', z.object({ tag: z.string() }), { tag: 'Event.Hit' }),
    errors: NAMING_ERRORS,
  }),
  revokeAbility: operationRoute('DELETE /actors/{actor}/abilities/{ability}', commands.revokeAbility, {
    summary: 'Revoke an ability, whoever gave it',
    errors: SYSTEM_ERRORS,
  }),
};
