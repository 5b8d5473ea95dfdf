import * as z from 'zod';
import { scopeRequestSchema } from '../engine/features/scope.js';
import { BUILT_IN_STATES } from '../engine/features/states.js';
import { caselessEnum } from '../engine/kernel/schemas.js';
import {
  destinationStateSchema,
  featureParamsSchema,
  featureSchema,
  featureStateSchema,
} from './features.js';
import { flagSchema, settleQuerySchema } from './queries.js';
import { documented, exampleOf, type Route } from './route.js';

export const reasonSchema = z.strictObject({
  reason: z.string().max(1000).optional().describe('Kept in the audit trail.'),
});

export const scopeField = {
  scope: scopeRequestSchema
    .nullish()
    .describe('Who gets a target of Active; the others stay at Loaded. Leaving it out clears it.'),
};

export const loweringSchema = reasonSchema.extend({
  cascade: z
    .boolean()
    .optional()
    .describe('Also lower the targets of the features that need this one, each just far enough.'),
});

export const planSchema = documented(
  'Plan',
  z.object({
    plan: z.array(z.object({ feature: z.string(), from: featureStateSchema, to: destinationStateSchema })),
  }),
  {
    plan: [
      { feature: 'Weather', from: 'Registered', to: 'Active' },
      { feature: 'Winter', from: 'Registered', to: 'Active' },
    ],
  },
);

export type Plan = z.output<typeof planSchema>;

export const stateQuerySchema = settleQuerySchema.extend({
  dryRun: flagSchema.describe('Store nothing, and answer with what would move, in order of arrival.'),
});

const stateRequest = {
  method: 'POST',
  role: 'operator',
  params: featureParamsSchema,
  query: stateQuerySchema,
  reply: z.union([featureSchema, planSchema]).meta({ examples: [exampleOf(featureSchema)] }),
  waits: true,
  versioned: true,
} as const;

const raising = {
  ...stateRequest,
  description: 'Never lowers the target.',
  body: documented('RaiseRequest', reasonSchema, { reason: 'The season starts' }),
  errors: ['policy_denied', 'rollout_in_progress', 'superseded', 'transition_failed'],
} as const;

const lowering = {
  ...stateRequest,
  description: 'Never raises the target.',
  body: documented('LowerRequest', loweringSchema, { cascade: false, reason: 'The season is over' }),
  errors: ['feature_in_use', 'rollout_in_progress', 'superseded', 'transition_failed'],
} as const;

export const targetRoutes = {
  setTargetState: {
    ...stateRequest,
    method: 'PUT',
    path: '/v1/features/{name}/target-state',
    summary: "Set a feature's target state",
    description:
      'Stores the target, then waits for the feature and its dependencies to get there. A failed step is tried again.',
    body: documented(
      'TargetStateRequest',
      loweringSchema
        .extend({ targetState: caselessEnum(BUILT_IN_STATES), ...scopeField })
        .refine(({ targetState, scope }) => !scope || targetState === 'Active', {
          path: ['scope'],
          error: 'Only a target of Active takes a scope.',
        }),
      {
        targetState: 'Active',
        reason: 'The season starts',
      },
    ),
    errors: ['feature_in_use', 'policy_denied', 'rollout_in_progress', 'superseded', 'transition_failed'],
  },
  register: {
    ...raising,
    path: '/v1/features/{name}/register',
    summary: 'Raise the target to at least Registered',
  },
  load: { ...raising, path: '/v1/features/{name}/load', summary: 'Raise the target to at least Loaded' },
  activate: {
    ...raising,
    path: '/v1/features/{name}/activate',
    summary: 'Raise the target to Active',
    body: documented('ActivateRequest', reasonSchema.extend(scopeField), { reason: 'The season starts' }),
  },
  deactivate: {
    ...lowering,
    path: '/v1/features/{name}/deactivate',
    summary: 'Lower the target to at most Loaded',
  },
  unload: {
    ...lowering,
    path: '/v1/features/{name}/unload',
    summary: 'Lower the target to at most Installed, or Registered',
    body: documented('UnloadRequest', loweringSchema.extend({ keepRegistered: z.boolean().optional() }), {
      keepRegistered: true,
    }),
  },
  release: {
    ...lowering,
    path: '/v1/features/{name}/release',
    summary: 'Lower the target to at most StatusKnown',
  },
  terminate: { ...lowering, path: '/v1/features/{name}/terminate', summary: 'Lower the target to Terminal' },
  uninstall: {
    ...lowering,
    path: '/v1/features/{name}/uninstall',
    summary: "Delete a bundle's local data",
    description:
      'Lowers the target to Uninstalled. The bundle stays listed. A feature of the project is refused.',
    errors: ['not_a_bundle', ...lowering.errors],
  },
  cancel: {
    ...stateRequest,
    path: '/v1/features/{name}/cancel',
    summary: 'Stop at the next destination state',
    description:
      'That state becomes the target. It is not a rollback, and a feature at rest does not change. A download is given up, which leaves StatusKnown.',
    body: documented('CancelRequest', loweringSchema, { reason: 'Wrong feature' }),
    errors: ['feature_in_use', 'rollout_in_progress', 'superseded', 'transition_failed'],
  },
} as const satisfies Record<string, Route>;
