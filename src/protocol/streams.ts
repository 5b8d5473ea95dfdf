import * as z from 'zod';
import { caselessEnum, nameSchema } from '../engine/kernel/schemas.js';
import { featureSchema } from './features.js';
import { fleetMessages, fleetPushes } from './fleet.js';
import { problemSchema } from './problems.js';
import { limitSchema, nameListSchema, queryListSchema, waitSchema } from './queries.js';
import { documented, exampleOf, type Role, type Route } from './route.js';
import { actorSchema, playerSchema, worldSchema } from './worlds/views.js';
import { commandListSchema, commandResultsSchema } from './worlds/worlds.js';

export const HEARTBEAT_SECONDS = 15;
const LONGEST_POLL_SECONDS = 25;

const streamNameSchema = z.string().min(1).max(256).describe('`control`, or `worlds/` and an id.');
const cursorSchema = z.string().describe('An opaque position in a stream.');
const TYPES = 'Exact types, and prefixes such as `observer.*`.';
const FEATURES = 'Only events whose `data.feature` is one of these.';

const actorFilterFields = {
  actors: nameListSchema.optional().describe('Only events whose `data.actor` is one of these.'),
  actorClass: nameSchema
    .optional()
    .describe('Only events whose `data.actor` is of this class or a subclass.'),
};

export const eventSchema = documented(
  'Event',
  z.object({
    seq: z.int().describe('Rises by one within its stream.'),
    type: z.string(),
    at: z.iso.datetime(),
    time: z.number().optional().describe("On a world's stream: its time, in seconds."),
    data: z.record(z.string(), z.unknown()),
  }),
  {
    seq: 42,
    type: 'feature.state-changed',
    at: '2026-12-01T17:00:00.004Z',
    data: { feature: 'Winter', from: 'Activating', to: 'Active' },
  },
);

const batchSchema = documented(
  'EventBatch',
  z.object({ events: z.array(eventSchema), cursor: cursorSchema }),
  {
    events: [exampleOf(eventSchema)],
    cursor: 'Yk3xQ9fLw2Ab.42',
  },
);

export type StreamEvent = z.output<typeof eventSchema>;
export type EventBatch = z.output<typeof batchSchema>;

export const streamRoutes = {
  readEvents: {
    method: 'GET',
    path: '/v1/events',
    summary: 'Read a stream, by long poll or as server-sent events',
    description:
      '`events` is empty only when none follows the cursor. With `Accept: text/event-stream` each frame holds one event, its `id` is a cursor, and `Last-Event-ID` beats `after`.',
    role: 'viewer',
    admitsPlayers: true,
    query: z.strictObject({
      stream: streamNameSchema.default('control'),
      after: cursorSchema.optional().describe('Without it, reading starts at the oldest event kept.'),
      types: queryListSchema.optional().describe(TYPES),
      features: queryListSchema.optional().describe(FEATURES),
      ...actorFilterFields,
      actors: queryListSchema.optional().describe(actorFilterFields.actors.description ?? ''),
      limit: limitSchema,
      wait: waitSchema(0, LONGEST_POLL_SECONDS).describe('Seconds to wait for a matching event.'),
    }),
    reply: batchSchema,
    alsoAnswers: {
      'text/event-stream': `id: Yk3xQ9fLw2Ab.42\ndata: ${JSON.stringify(exampleOf(eventSchema))}\n\n`,
    },
    errors: ['not_found', 'cursor_expired', 'unknown_reference', 'not_ready'],
  },
} as const satisfies Record<string, Route>;

/** A message that a client sends on the socket. It is acknowledged with `{ ok: true, ...reply }` or `{ ok: false, error }`. */
export interface SocketMessage {
  readonly summary: string;
  readonly role: Role;
  /** Whether a player may send it too, for its own world. */
  readonly admitsPlayers?: true;
  readonly payload: z.ZodType;
  readonly reply: z.ZodObject;
}

const snapshotSchema = z.union([
  z.object({ features: z.array(featureSchema) }),
  z.object({ world: worldSchema, actors: z.array(actorSchema), player: playerSchema.optional() }),
]);

export type Snapshot = z.output<typeof snapshotSchema>;

export const socketMessages = {
  subscribe: {
    summary: 'Follow a stream. Subscribing to it again replaces the subscription.',
    role: 'viewer',
    admitsPlayers: true,
    payload: documented(
      'Subscription',
      z.strictObject({
        stream: streamNameSchema,
        mode: caselessEnum(['FutureOnly', 'CurrentAndFuture'])
          .default('FutureOnly')
          .describe('`CurrentAndFuture` adds a snapshot.'),
        after: cursorSchema.optional().describe('Resume from this cursor instead; no snapshot is sent.'),
        types: nameListSchema.optional().describe(TYPES),
        features: nameListSchema.optional().describe(FEATURES),
        ...actorFilterFields,
      }),
      { stream: 'control', mode: 'CurrentAndFuture', types: ['feature.*'] },
    ),
    reply: z.object({
      cursor: cursorSchema,
      snapshot: snapshotSchema.optional().describe('Exact at `cursor`.'),
    }),
  },
  unsubscribe: {
    summary: 'Stop following a stream.',
    role: 'viewer',
    admitsPlayers: true,
    payload: documented('Unsubscription', z.strictObject({ stream: streamNameSchema }), {
      stream: 'control',
    }),
    reply: z.object({}),
  },
  commands: {
    summary: 'Run commands in a world, as `POST /v1/worlds/{world}/commands` does.',
    role: 'server',
    admitsPlayers: true,
    payload: documented(
      'SocketCommands',
      z.strictObject({
        world: z.string(),
        ...commandListSchema.shape,
        idempotencyKey: z.string().optional(),
      }),
      { world: 'match-1', ...exampleOf(commandListSchema) },
    ),
    reply: z.object({ results: commandResultsSchema.shape.results }),
  },
  ...fleetMessages,
  time: {
    summary: "Read a world's time, to set a clock by.",
    role: 'viewer',
    admitsPlayers: true,
    payload: documented('TimeRequest', z.strictObject({ world: z.string() }), { world: 'match-1' }),
    reply: z.object({ time: z.number().describe('In seconds.') }),
  },
} as const satisfies Record<string, SocketMessage>;

export type Subscription = z.output<typeof socketMessages.subscribe.payload>;

/** What the server sends unasked. */
export const socketPushes = {
  events: {
    summary: `The next events of a stream. A quiet subscriber gets an empty batch every ${HEARTBEAT_SECONDS} seconds.`,
    payload: batchSchema.extend({ stream: streamNameSchema }),
  },
  unsubscribed: {
    summary: 'The server ended a subscription. After `cursor_expired`, take a new snapshot.',
    payload: z.object({ stream: streamNameSchema, error: problemSchema }),
  },
  ...fleetPushes,
} as const;
