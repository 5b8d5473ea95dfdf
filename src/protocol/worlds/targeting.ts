import * as z from 'zod';
import * as requests from '../../engine/targeting/request-commands.js';
import * as targets from '../../engine/targeting/target-commands.js';
import { documented } from '../route.js';
import { operationRoute } from './operation-route.js';
import { dataSchema, vectorSchema } from './views.js';

const resultSchema = z
  .object({
    actor: z.string(),
    score: z.number(),
    distance: z.number().describe('From the origin to the actor; for a trace, how far the shape travelled.'),
    location: vectorSchema.describe("The actor's; for a trace, the swept shape's centre at contact."),
    impactPoint: vectorSchema.optional(),
    normal: vectorSchema.optional(),
    blocking: z.boolean().optional(),
    startPenetrating: z.boolean().optional(),
  })
  .meta({ id: 'TargetingResult' });

export const targetingAnswerSchema = z.object({
  results: z.array(resultSchema),
  origin: vectorSchema.optional().describe('This and the next two come with `debug`.'),
  filteredOut: z.array(z.object({ actor: z.string(), task: z.string(), reason: z.string() })).optional(),
  shapes: z.array(dataSchema).optional(),
});

const requestSchema = documented(
  'TargetingRequest',
  z.object({
    handle: z.string().optional(),
    status: z.enum(['Queued', 'Completed']),
    ...targetingAnswerSchema.partial().shape,
  }),
  {
    status: 'Completed',
    results: [{ actor: 'hero-2', score: 1, distance: 300, location: { x: 400, y: 0, z: 0 } }],
  },
);

const aimSchema = documented(
  'Target',
  z.object({
    target: z.string().nullable(),
    tracker: z.object({ preset: z.string(), interval: z.number(), found: z.string().nullable() }).nullable(),
    overrides: z.array(
      z.object({
        tag: z.string(),
        target: z.string(),
        priority: z.number(),
        activation: z.string().nullable(),
      }),
    ),
  }),
  { target: 'hero-2', tracker: { preset: 'NearestFoe', interval: 0.25, found: 'hero-2' }, overrides: [] },
);

export const targetingRoutes = {
  requestTargets: operationRoute('POST /targeting-requests', requests.requestTargets, {
    summary: 'Find targets, at once or from the next tick',
    description: 'An async request answers 202 with its handle, and emits `targeting.completed`.',
    example: { preset: 'NearestFoe', source: 'hero-1', releaseOnCompletion: false },
    reply: requestSchema,
    isDeferred: (fields) => fields.mode === 'Async',
    errors: ['unknown_reference', 'feature_inactive'],
  }),
  getTargetingRequest: operationRoute('GET /targeting-requests/{handle}', requests.getTargetingRequest, {
    summary: 'Read a request that has a handle',
    description: 'A requeued one stays Queued, and has its latest results.',
    reply: requestSchema,
  }),
  releaseTargetingRequest: operationRoute(
    'DELETE /targeting-requests/{handle}',
    requests.releaseTargetingRequest,
    {
      summary: 'Cancel a request, and release its handle',
    },
  ),
  setTargetTracker: operationRoute('PUT /actors/{actor}/target-tracker', targets.setTargetTracker, {
    summary: "Keep an actor's target on the first result of a preset",
    example: { preset: 'NearestFoe', interval: 0.25 },
    reply: aimSchema,
    errors: ['unknown_reference', 'feature_inactive'],
  }),
  setTargetOverride: operationRoute('PUT /actors/{actor}/target-overrides/{tag}', targets.setTargetOverride, {
    summary: "Force an actor's target, above its tracker",
    example: { target: 'hero-1', priority: 10 },
    reply: aimSchema,
    errors: ['unknown_reference'],
  }),
  getTarget: operationRoute('GET /actors/{actor}/target', targets.getTarget, {
    summary: "Read an actor's target, and what decides it",
    reply: aimSchema,
  }),
  removeTargetOverride: operationRoute(
    'DELETE /actors/{actor}/target-overrides/{tag}',
    targets.removeTargetOverride,
    {
      summary: 'Remove an override',
      errors: ['unknown_reference'],
    },
  ),
  removeTargetTracker: operationRoute('DELETE /actors/{actor}/target-tracker', targets.removeTargetTracker, {
    summary: 'Stop tracking',
  }),
};
