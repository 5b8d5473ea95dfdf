import * as z from 'zod';
import { settingsSchema } from '../../engine/kernel/header.js';
import { idSchema, nameSchema } from '../../engine/kernel/schemas.js';
import { COMMANDS } from '../../engine/world/commands.js';
import { problemSchema } from '../problems.js';
import { pageOf, pageQuerySchema } from '../queries.js';
import { documented, exampleOf, type Route } from '../route.js';
import { WORLD_ERRORS, WORLD_PATH, worldParamsSchema } from './operation-route.js';
import { idleWorldSchema, worldSchema } from './views.js';

const commandSchema = z
  .union(
    COMMANDS.all.map(({ type, schema }) =>
      z.strictObject({ type: z.literal(type), ...schema.shape }).meta({ title: type }),
    ),
  )
  .meta({ id: 'Command' });

/** Each command is checked in its turn, so that a malformed one stops no other. */
export const commandListSchema = z.strictObject({ commands: z.array(z.unknown()) }).meta({
  examples: [
    {
      commands: [
        { type: 'spawnActor', id: 'hero-2', class: 'Hero' },
        { type: 'step', seconds: 1 },
      ],
    },
  ],
});

export const commandResultsSchema = documented(
  'CommandResults',
  z.object({
    results: z.array(
      z.object({
        ok: z.boolean(),
        value: z.unknown().optional().describe("What the command's own route would answer."),
        error: problemSchema.optional(),
      }),
    ),
  }),
  { results: [{ ok: true, value: exampleOf(worldSchema) }] },
);

export const worldRoutes = {
  createWorld: {
    method: 'POST',
    path: '/v1/worlds',
    summary: 'Make a world, or restore or fork one from a snapshot',
    description: 'Answers once its experience has loaded. If that fails, there is no world.',
    role: 'server',
    body: documented(
      'WorldRequest',
      settingsSchema.partial().extend({
        id: idSchema.optional(),
        experience: nameSchema.optional(),
        snapshot: z
          .looseObject({})
          .optional()
          .describe("What a world's `/snapshot` answered. The other fields override its settings."),
      }),
      { id: 'match-1', clock: 'Manual', experience: 'Deathmatch', record: true },
    ),
    reply: worldSchema,
    creates: true,
    errors: ['already_exists', 'unknown_reference', 'experience_failed', ...WORLD_ERRORS],
  },
  listWorlds: {
    method: 'GET',
    path: '/v1/worlds',
    summary: 'List worlds, stopped ones included',
    role: 'viewer',
    query: pageQuerySchema,
    reply: pageOf(z.union([worldSchema, idleWorldSchema]).meta({ examples: [exampleOf(worldSchema)] })),
    errors: ['not_ready'],
  },
  deleteWorld: {
    method: 'DELETE',
    path: WORLD_PATH,
    summary: 'End a world, delete its records and drop its holds',
    role: 'server',
    params: worldParamsSchema,
    errors: ['not_ready'],
  },
  reloadWorld: {
    method: 'POST',
    path: `${WORLD_PATH}/reload`,
    summary: 'Load a stopped world again from its records',
    description: 'A world that is running is left as it is.',
    role: 'server',
    params: worldParamsSchema,
    reply: worldSchema,
    errors: WORLD_ERRORS,
  },
  runCommands: {
    method: 'POST',
    path: `${WORLD_PATH}/commands`,
    summary: 'Run commands in order',
    description: 'Each gets its own result. One that is refused or malformed stops no other.',
    role: 'server',
    admitsPlayers: true,
    isRoutine: true,
    params: worldParamsSchema,
    body: commandListSchema,
    documentedBody: z.strictObject({ commands: z.array(commandSchema) }),
    reply: commandResultsSchema,
    errors: WORLD_ERRORS,
  },
} as const satisfies Record<string, Route>;
