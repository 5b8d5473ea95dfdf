import * as z from 'zod';
import { BUILT_IN_STATES } from '../engine/features/states.js';
import { caselessEnum, namedRecord, nameSchema } from '../engine/kernel/schemas.js';
import { destinationStateSchema, failureSchema, featureStateSchema, scopeSchema } from './features.js';
import { pageOf, pageQuerySchema } from './queries.js';
import { documented, exampleOf, type Route } from './route.js';
import { loweringSchema, planSchema, scopeField, stateQuerySchema } from './targets.js';

const targetsSchema = z.record(
  z.string(),
  z.object({ targetState: destinationStateSchema, scope: scopeSchema }),
);

export const changeSchema = documented(
  'Change',
  z.object({
    id: z.string(),
    at: z.iso.datetime(),
    by: z
      .string()
      .describe('The name of a key, `local` on an open server, `schedule:<id>` or `rollout:<id>`.'),
    reason: z.string().nullable(),
    before: targetsSchema,
    after: targetsSchema,
    reverts: z.string().optional().describe('The change that this one took back.'),
  }),
  {
    id: '7',
    at: '2026-12-01T17:00:00.000Z',
    by: 'live-ops',
    reason: 'The season starts',
    before: { Winter: { targetState: 'Registered', scope: null } },
    after: { Winter: { targetState: 'Active', scope: null } },
  },
);

export type Change = z.output<typeof changeSchema>;

const outcomeSchema = documented(
  'ChangeOutcome',
  changeSchema.extend({
    results: z
      .record(z.string(), z.object({ state: featureStateSchema, error: failureSchema.nullable() }))
      .describe('Where each feature was on this server when the wait ended.'),
  }),
  { ...exampleOf(changeSchema), results: { Winter: { state: 'Active', error: null } } },
);

export type ChangeOutcome = z.output<typeof outcomeSchema>;

export const targetsRequestSchema = namedRecord(caselessEnum(BUILT_IN_STATES))
  .refine((targets) => Object.keys(targets).length > 0, 'Name at least one feature.')
  .describe('The target state of each feature.');

const changeParamsSchema = z.object({ id: z.string().meta({ examples: ['7'] }) });

const changing = {
  method: 'POST',
  role: 'operator',
  query: stateQuerySchema,
  reply: z.union([outcomeSchema, planSchema]).meta({ examples: [exampleOf(outcomeSchema)] }),
  creates: true,
  rehearses: true,
} as const;

export const changeRoutes = {
  createChange: {
    ...changing,
    path: '/v1/changes',
    summary: 'Set several targets as one',
    description: 'They are checked as a whole. All are stored or, on any refusal, none.',
    body: documented(
      'ChangeRequest',
      loweringSchema.extend({ targets: targetsRequestSchema, ...scopeField }),
      {
        targets: { Winter: 'Active', Autumn: 'Registered' },
        reason: 'The season turns',
      },
    ),
    errors: ['feature_in_use', 'policy_denied', 'rollout_in_progress', 'unknown_reference'],
  },
  revertChange: {
    ...changing,
    path: '/v1/changes/{id}/revert',
    summary: 'Take a change back',
    description: 'Stores a new change that restores the earlier targets and scopes.',
    params: changeParamsSchema,
    body: documented(
      'RevertRequest',
      loweringSchema.extend({
        force: z.boolean().optional().describe('Restore them even if a later change touched them.'),
      }),
      { reason: 'Too early' },
    ),
    errors: ['changed_since', 'feature_in_use', 'policy_denied', 'rollout_in_progress', 'unknown_reference'],
  },
  listChanges: {
    method: 'GET',
    path: '/v1/changes',
    summary: 'List every edit of a target, newest first',
    role: 'viewer',
    query: pageQuerySchema.extend({
      feature: nameSchema.optional().describe('Only those that touched this feature.'),
    }),
    reply: pageOf(changeSchema),
  },
  getChange: {
    method: 'GET',
    path: '/v1/changes/{id}',
    summary: 'Read a change',
    role: 'viewer',
    params: changeParamsSchema,
    reply: changeSchema,
  },
} as const satisfies Record<string, Route>;
