import * as z from 'zod';
import { documented, type Route } from './route.js';

const processSchema = z
  .object({
    id: z.string().describe('New at each start.'),
    url: z.string().describe('Where the other processes reach it.'),
    status: z
      .enum(['Joining', 'Serving', 'Aside', 'Leaving', 'Lost'])
      .describe(
        "`Joining`: it lacks content that the leader has. `Aside`: its content is not the cluster's. `Lost`: its lease has run out.",
      ),
    worlds: z.int().describe('How many it owns.'),
    projectHash: z.string(),
    version: z.string(),
    startedAt: z.string(),
  })
  .meta({ id: 'ClusterProcess' });

const clusterSchema = documented(
  'Cluster',
  z.object({
    database: z.enum(['sqlite', 'postgres']),
    self: z.string().describe('The process that answered.'),
    leader: z.string().nullable().describe('The process that runs the machines, schedules and rollouts.'),
    term: z.int().describe('Rises with each new leader.'),
    leaseSeconds: z.number().nullable().describe('Null on SQLite.'),
    projectHash: z.string().describe('What a process must have to lead or to own worlds.'),
    worldsWithoutOwner: z.int().describe('They answer 503 until a process has taken them.'),
    processes: z.array(processSchema).describe('Oldest first.'),
  }),
  {
    database: 'postgres',
    self: 'gameplane-5c1e90a2b7d4',
    leader: 'gameplane-5c1e90a2b7d4',
    term: 3,
    leaseSeconds: 10,
    projectHash: '9f2c41d07be35a68',
    worldsWithoutOwner: 0,
    processes: [
      {
        id: 'gameplane-5c1e90a2b7d4',
        url: 'http://10.0.0.11:3000',
        status: 'Serving',
        worlds: 412,
        projectHash: '9f2c41d07be35a68',
        version: '0.1.0',
        startedAt: '2026-12-01T09:00:00.000Z',
      },
    ],
  },
);

export type ClusterProcess = z.output<typeof processSchema>;
export type Cluster = z.output<typeof clusterSchema>;

export const clusterRoutes = {
  getCluster: {
    method: 'GET',
    path: '/v1/cluster',
    summary: 'The processes that share the database, and which one leads',
    description: 'On SQLite it lists the one process.',
    role: 'viewer',
    reply: clusterSchema,
  },
} as const satisfies Record<string, Route>;
