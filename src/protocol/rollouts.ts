import * as z from 'zod';
import { scopeRequestSchema } from '../engine/features/scope.js';
import { caselessEnum, idSchema, nameSchema } from '../engine/kernel/schemas.js';
import { failureSchema, scopeSchema } from './features.js';
import { pageOf, pageQuerySchema } from './queries.js';
import { documented, type Route } from './route.js';
import { reasonSchema } from './targets.js';
import { spanSchema, timeSchema, timeZoneSchema } from './times.js';

const MOST_WAVES = 50;
export const MOST_FAILURES_SHOWN = 100;

const STATUSES = ['Pending', 'Running', 'Paused', 'Halted', 'Reverted', 'Aborted', 'Done'] as const;
const REACTIONS = ['Halt', 'Revert'] as const;

const requestSchema = documented(
  'RolloutRequest',
  reasonSchema.extend({
    id: idSchema.optional(),
    feature: nameSchema,
    waves: z
      .array(
        z.strictObject({
          scope: scopeRequestSchema.nullable().default(null).describe('Everyone, if left out.'),
          soakSeconds: spanSchema.default(0).describe('How long its agents must stay well after confirming.'),
        }),
      )
      .min(1)
      .max(MOST_WAVES),
    at: timeSchema.optional(),
    timeZone: timeZoneSchema.optional(),
    maxFailures: z.int().min(0).default(0).describe('How many agents may fail.'),
    onFailure: caselessEnum(REACTIONS).default('Halt').describe('`Revert` restores the earlier target.'),
  }),
  {
    id: 'winter',
    feature: 'Winter',
    waves: [{ scope: { labels: { ring: ['canary'] } }, soakSeconds: 600 }, {}],
    at: '2030-12-01T18:00',
    timeZone: 'Europe/Berlin',
    onFailure: 'Revert',
  },
);

const summarySchema = z.object({
  id: z.string(),
  feature: z.string(),
  status: z.enum(STATUSES),
  wave: z.int().describe('Counted from 0.'),
  failures: z.int().describe('How many agents have failed.'),
});

const rolloutSchema = documented(
  'Rollout',
  summarySchema.extend({
    waves: z.array(z.object({ scope: scopeSchema, soakSeconds: z.number() })),
    startsAt: z.iso.datetime(),
    maxFailures: z.int(),
    onFailure: z.enum(REACTIONS),
    by: z.string(),
    reason: z.string().nullable(),
    failedAgents: z
      .array(z.object({ agent: z.string(), error: failureSchema }))
      .describe(`The first ${MOST_FAILURES_SHOWN}.`),
    waitingFor: z.string().nullable().describe('In words, what it needs to go on.'),
    error: failureSchema.nullable().describe('Why it halted or reverted.'),
  }),
  {
    id: 'winter',
    feature: 'Winter',
    status: 'Running',
    wave: 0,
    failures: 0,
    waves: [
      { scope: { labels: { ring: ['canary'] } }, soakSeconds: 600 },
      { scope: null, soakSeconds: 0 },
    ],
    startsAt: '2030-12-01T17:00:00.000Z',
    maxFailures: 0,
    onFailure: 'Revert',
    by: 'live-ops',
    reason: null,
    failedAgents: [],
    waitingFor: 'its agents to confirm',
    error: null,
  },
);

export type RolloutRequest = z.output<typeof requestSchema>;
export type Rollout = z.output<typeof rolloutSchema>;

const params = z.object({ id: idSchema.meta({ examples: ['winter'] }) });

const steering = {
  method: 'POST',
  role: 'operator',
  params,
  reply: rolloutSchema,
  errors: ['rollout_ended'],
} as const;

export const rolloutRoutes = {
  createRollout: {
    method: 'POST',
    path: '/v1/rollouts',
    summary: 'Activate a feature wave by wave',
    description:
      'A wave is over when all its agents have confirmed and stayed well. Until the rollout ends, no one else can write the target.',
    role: 'operator',
    body: requestSchema,
    reply: rolloutSchema,
    creates: true,
    errors: ['already_exists', 'policy_denied', 'rollout_in_progress', 'unknown_reference'],
  },
  listRollouts: {
    method: 'GET',
    path: '/v1/rollouts',
    summary: 'List rollouts',
    role: 'viewer',
    query: pageQuerySchema.extend({
      feature: nameSchema.optional(),
      status: caselessEnum(STATUSES).optional(),
    }),
    reply: pageOf(rolloutSchema),
  },
  getRollout: {
    method: 'GET',
    path: '/v1/rollouts/{id}',
    summary: 'Read a rollout',
    role: 'viewer',
    params,
    reply: rolloutSchema,
  },
  pauseRollout: {
    ...steering,
    path: '/v1/rollouts/{id}/pause',
    summary: 'Begin no further wave for now',
    description: 'The soak stands still. Failures still count.',
  },
  resumeRollout: { ...steering, path: '/v1/rollouts/{id}/resume', summary: 'Let a paused rollout go on' },
  abortRollout: {
    ...steering,
    path: '/v1/rollouts/{id}/abort',
    summary: 'End a rollout, and leave the target as it is',
  },
} as const satisfies Record<string, Route>;

export const ROLLOUT_EVENTS = {
  'rollout.created': summarySchema.describe('A rollout was stored.'),
  'rollout.wave-started': summarySchema.describe('A wave began.'),
  'rollout.agent-failed': summarySchema
    .extend({ agent: z.string(), error: failureSchema })
    .describe('A member failed.'),
  'rollout.paused': summarySchema.describe('A rollout was paused.'),
  'rollout.resumed': summarySchema.describe('A rollout was resumed.'),
  'rollout.halted': summarySchema.describe('A rollout failed, and left the target as it was.'),
  'rollout.reverted': summarySchema.describe('A rollout failed, and restored the earlier target.'),
  'rollout.aborted': summarySchema.describe('Someone ended a rollout.'),
  'rollout.done': summarySchema.describe('The last wave is over.'),
} as const;
