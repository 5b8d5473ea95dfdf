import * as z from 'zod';
import { FEATURE_STATES } from '../engine/features/states.js';
import { STANDINGS } from '../engine/fleet/agent.js';
import { labelsSchema } from '../engine/kernel/header.js';
import { caselessEnum, idSchema, namedRecord } from '../engine/kernel/schemas.js';
import {
  destinationStateSchema,
  failureSchema,
  featureParamsSchema,
  featureSchema,
  featureStateSchema,
} from './features.js';
import {
  limitSchema,
  LONGEST_SETTLE_WAIT_SECONDS,
  pageOf,
  pageQuerySchema,
  queryListSchema,
  waitSchema,
} from './queries.js';
import { documented, exampleOf, type Route } from './route.js';

export const DEFAULT_TTL_SECONDS = 60;
const LONGEST_TTL_SECONDS = 86_400;
const LONGEST_ERROR_TEXT = 2000;

// Cut and not refused, or an agent with a long stack trace would go stale instead of being seen to fail.
const errorTextSchema = z.string().transform((text) => text.slice(0, LONGEST_ERROR_TEXT));

export const agentReportSchema = documented(
  'AgentReport',
  z.strictObject({
    labels: labelsSchema.optional().describe('Replaces all its labels.'),
    bootId: z
      .string()
      .min(1)
      .max(256)
      .optional()
      .describe('New with each start, so that a crash can be seen.'),
    features: namedRecord(
      z.strictObject({
        state: caselessEnum(FEATURE_STATES),
        error: z.strictObject({ code: errorTextSchema, message: errorTextSchema }).nullable().default(null),
        held: z.boolean().default(false).describe('Its own match keeps the feature above the desired state.'),
      }),
    )
      .optional()
      .describe("Each entry replaces that feature's last one."),
    ttlSeconds: z
      .number()
      .positive()
      .max(LONGEST_TTL_SECONDS)
      .optional()
      .describe(`It is stale after this long without a report; ${DEFAULT_TTL_SECONDS} at first.`),
  }),
  { labels: { region: 'eu', ring: 'canary' }, bootId: '5f1c', features: { Winter: { state: 'Loaded' } } },
);

export const desiredSchema = documented(
  'Desired',
  z.object({
    desired: z
      .record(z.string(), destinationStateSchema)
      .describe('With dependencies, scope and policy resolved.'),
    denied: z.array(z.string()).describe('To be lowered at once, and never held.'),
    order: z.array(z.string()).describe('Dependencies first: raise in this order, and lower in reverse.'),
    dependencies: z
      .record(z.string(), featureSchema.shape.dependencies.readonly())
      .describe('Of the features that have any. They tell what a hold keeps up, and what a failure stops.'),
    actions: z
      .record(z.string(), z.array(z.looseObject({ type: z.string() })))
      .describe('Of the features that have any, and are desired at Registered or above.'),
    version: z.string().describe('Differs whenever anything else here does.'),
  }),
  {
    desired: { Weather: 'Active', Winter: 'Active' },
    denied: [],
    order: ['Weather', 'Winter'],
    dependencies: { Winter: [{ name: 'Weather', activate: true, optional: false }] },
    actions: { Winter: [{ type: 'External', class: 'GameFeatureAction_AudioActionBase', properties: {} }] },
    version: 'mJ2cQ0vXr8KpL1aZ',
  },
);

const agentSchema = documented(
  'Agent',
  z.object({
    id: z.string(),
    labels: z.record(z.string(), z.string()),
    bootId: z.string().nullable(),
    features: z.record(
      z.string(),
      z.object({ state: featureStateSchema, error: failureSchema.nullable(), held: z.boolean() }),
    ),
    ttlSeconds: z.number(),
    stale: z.boolean(),
    lastSeenAt: z.iso.datetime(),
  }),
  {
    id: 'eu-17',
    labels: { region: 'eu', ring: 'canary' },
    bootId: '5f1c',
    features: { Winter: { state: 'Active', error: null, held: false } },
    ttlSeconds: 60,
    stale: false,
    lastSeenAt: '2026-12-01T17:00:02.000Z',
  },
);

const landingSchema = documented(
  'Landing',
  z.object({
    total: z.int(),
    converged: z.int(),
    pending: z.int(),
    held: z.int(),
    failed: z.int(),
    stale: z.int(),
    agents: z
      .array(
        z.object({
          id: z.string(),
          status: z.enum(STANDINGS),
          labels: z.record(z.string(), z.string()),
          desired: destinationStateSchema,
          state: featureStateSchema.nullable().describe('Null if it has not reported on the feature.'),
          error: failureSchema.nullable(),
        }),
      )
      .describe('Those that have not converged, the failed first.'),
  }),
  {
    total: 500,
    converged: 499,
    pending: 0,
    held: 0,
    failed: 1,
    stale: 0,
    agents: [
      {
        id: 'eu-17',
        status: 'failed',
        labels: { region: 'eu' },
        desired: 'Active',
        state: 'ErrorLoading',
        error: { code: 'load_failed', message: 'Winter.pak is missing.' },
      },
    ],
  },
);

export type AgentReport = z.output<typeof agentReportSchema>;
export type Desired = z.output<typeof desiredSchema>;
export type AgentView = z.output<typeof agentSchema>;
export type Landing = z.output<typeof landingSchema>;

const params = z.object({ id: idSchema.meta({ examples: ['eu-17'] }) });

export const fleetRoutes = {
  putAgent: {
    method: 'PUT',
    path: '/v1/agents/{id}',
    summary: 'Register, report and keep alive',
    description: 'What is left out is kept. The id belongs to the key that registered it.',
    role: 'server',
    params,
    body: agentReportSchema,
    reply: desiredSchema,
    isRoutine: true,
    givesWay: true,
  },
  getDesired: {
    method: 'GET',
    path: '/v1/agents/{id}/desired',
    summary: "Wait for an agent's desired states to change",
    role: 'viewer',
    params,
    query: z.strictObject({
      version: z.string().max(256).optional().describe('Answer once it differs from this.'),
      wait: waitSchema(0, LONGEST_SETTLE_WAIT_SECONDS).describe('Seconds to wait for that.'),
    }),
    reply: desiredSchema,
    givesWay: true,
  },
  listAgents: {
    method: 'GET',
    path: '/v1/agents',
    summary: 'List agents',
    role: 'viewer',
    query: pageQuerySchema.extend({
      labels: queryListSchema.optional().describe('Only those with all of these, each as `name=value`.'),
      features: queryListSchema.optional().describe("Leave the other features out of each agent's reports."),
    }),
    reply: pageOf(agentSchema),
    errors: ['not_found'],
  },
  getAgent: {
    method: 'GET',
    path: '/v1/agents/{id}',
    summary: 'Read an agent',
    role: 'viewer',
    params,
    reply: agentSchema,
  },
  deleteAgent: {
    method: 'DELETE',
    path: '/v1/agents/{id}',
    summary: 'Take an agent out of the fleet',
    description: "Leaving so is no failure. An operator may delete another key's agent.",
    role: 'server',
    params,
  },
  getLanding: {
    method: 'GET',
    path: '/v1/features/{name}/rollout',
    summary: 'See which agents have confirmed a feature',
    description: 'Each agent is counted once, against its own desired state.',
    role: 'viewer',
    params: featureParamsSchema,
    query: z.strictObject({
      wait: waitSchema(0, LONGEST_SETTLE_WAIT_SECONDS).describe('Seconds to wait until none is pending.'),
      limit: limitSchema,
    }),
    reply: landingSchema,
  },
} as const satisfies Record<string, Route>;

const followingSchema = documented('Following', z.strictObject({ agent: idSchema }), { agent: 'eu-17' });

export const fleetMessages = {
  report: {
    summary: 'Report as `PUT /v1/agents/{id}` does.',
    role: 'server',
    payload: documented(
      'SocketReport',
      z.strictObject({ agent: idSchema, ...agentReportSchema.shape, idempotencyKey: z.string().optional() }),
      { agent: 'eu-17', ...exampleOf(agentReportSchema) },
    ),
    reply: z.object(desiredSchema.shape),
  },
  follow: {
    summary: "Be pushed an agent's desired states, now and whenever they change.",
    role: 'viewer',
    payload: followingSchema,
    reply: z.object(desiredSchema.shape),
  },
  unfollow: {
    summary: 'Stop following an agent.',
    role: 'viewer',
    payload: followingSchema,
    reply: z.object({}),
  },
} as const;

export const fleetPushes = {
  desired: {
    summary: 'The desired states of an agent that the socket follows.',
    payload: z.object({ agent: z.string(), ...desiredSchema.shape }),
  },
} as const;

const agentEventSchema = z.object({ agent: z.string() });

export const AGENT_EVENTS = {
  'agent.registered': agentEventSchema
    .extend({ labels: z.record(z.string(), z.string()) })
    .describe('An agent joined.'),
  'agent.reported': z
    .object({ agents: z.array(z.string()) })
    .describe('These agents reported something new. Reports that are stored together share one event.'),
  'agent.failed': agentEventSchema
    .extend({ feature: z.string(), error: failureSchema })
    .describe('An agent reported a new error.'),
  'agent.restarted': agentEventSchema.describe('An agent came back with another `bootId`.'),
  'agent.stale': agentEventSchema.describe('An agent did not report in time.'),
  'agent.recovered': agentEventSchema.describe('A stale agent reported again.'),
  'agent.removed': agentEventSchema.describe('An agent was deleted, or dropped after being stale too long.'),
} as const;
