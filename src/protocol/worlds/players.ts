import * as z from 'zod';
import { addPlayer, admitPlayer } from '../../engine/players/joining.js';
import { getDefinitions } from '../../engine/world/world-queries.js';
import { documented, type Route } from '../route.js';
import { operationRoute, WORLD_ERRORS, WORLD_PATH, worldParamsSchema } from './operation-route.js';
import { withPathExample } from './path-examples.js';
import { dataSchema } from './views.js';

const DAY_SECONDS = 86_400;
const TOKEN_PATH = `${WORLD_PATH}/actors/{actor}/player-tokens`;

const ttlSeconds = z
  .number()
  .positive()
  .max(365 * DAY_SECONDS)
  .default(DAY_SECONDS)
  .describe("How long the token lasts, by the wall clock and not the world's.");

const tokenFields = { token: z.string().describe('Shown only here.'), expiresAt: z.iso.datetime() };
const tokenExample = { token: 'gpp_WyJtYXRjaC0xIl0.x3Jq8w', expiresAt: '2026-12-02T17:00:00.000Z' };

const definitionsSchema = documented(
  'UsableDefinitions',
  z.object({
    tags: z.array(z.string()),
    actorClasses: dataSchema,
    attributeSets: dataSchema,
    effects: dataSchema,
    abilities: dataSchema,
    targetingPresets: dataSchema,
    curveTables: dataSchema,
  }),
  {
    tags: ['Status', 'Status.Stunned'],
    actorClasses: { Hero: { extends: 'Character' } },
    attributeSets: {},
    effects: {},
    abilities: {},
    targetingPresets: {},
    curveTables: {},
  },
);

export const playerRoutes = {
  addPlayer: {
    method: 'POST',
    path: `${WORLD_PATH}/players`,
    summary: "Spawn the experience's player state and pawn, and make a token for them",
    description: 'The team goes to both, and the other fields to the pawn.',
    role: 'server',
    params: worldParamsSchema,
    body: documented('PlayerRequest', addPlayer.schema.extend({ ttlSeconds }), {
      id: 'ada',
      team: 1,
      location: { x: -600 },
    }),
    reply: documented(
      'JoinedPlayer',
      z.object({
        playerState: z.string(),
        pawn: z.string().nullable().describe('Null when the experience has no `defaultPawn`.'),
        ...tokenFields,
      }),
      { playerState: 'ada', pawn: 'actor-1', ...tokenExample },
    ),
    creates: true,
    errors: ['already_exists', 'already_issued', 'no_experience', 'feature_inactive', ...WORLD_ERRORS],
  },
  createPlayerToken: {
    method: 'POST',
    path: TOKEN_PATH,
    summary: 'Make a token with which a player acts as this actor',
    description: 'One made for a player state follows its avatar. It ends with its actor or its world.',
    role: 'server',
    params: worldParamsSchema.extend({
      actor: withPathExample(TOKEN_PATH, 'actor', admitPlayer.schema.shape.actor) as z.ZodString,
    }),
    body: documented('PlayerTokenRequest', z.strictObject({ ttlSeconds }), { ttlSeconds: 3600 }),
    reply: documented('PlayerToken', z.object(tokenFields), tokenExample),
    creates: true,
    errors: ['already_issued', ...WORLD_ERRORS],
  },
} as const satisfies Record<string, Route>;

export const getDefinitionsRoute = operationRoute('GET /definitions', getDefinitions, {
  summary: 'Read the definitions that can be used in a world, as a client needs them to predict',
  reply: definitionsSchema,
});
