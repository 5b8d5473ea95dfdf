import * as z from 'zod';
import { nameSchema } from '../engine/kernel/schemas.js';
import { destinationStateSchema, scopeSchema } from './features.js';
import { pageOf, pageQuerySchema } from './queries.js';
import { documented, type Route } from './route.js';

const targetsSchema = z.record(
  z.string(),
  z.object({ targetState: destinationStateSchema, scope: scopeSchema }),
);

export const changeSchema = documented(
  'Change',
  z.object({
    id: z.string(),
    at: z.iso.datetime(),
    by: z.string().describe('The name of the key that made it, or `local` on an open server.'),
    reason: z.string().nullable(),
    before: targetsSchema,
    after: targetsSchema,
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

export const changeRoutes = {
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
    params: z.object({ id: z.string().meta({ examples: ['7'] }) }),
    reply: changeSchema,
  },
} as const satisfies Record<string, Route>;
