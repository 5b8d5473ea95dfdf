import * as z from 'zod';
import { documented, type Route } from './route.js';

const healthSchema = documented('Health', z.object({ status: z.literal('ok') }), { status: 'ok' });

export const operationRoutes = {
  getHealth: {
    method: 'GET',
    path: '/healthz',
    summary: 'Whether the process is alive',
    role: 'anyone',
    reply: healthSchema,
  },
  getReadiness: {
    method: 'GET',
    path: '/readyz',
    summary: 'Whether everything has settled after the start',
    role: 'anyone',
    reply: healthSchema,
    errors: ['not_ready'],
  },
  getMetrics: {
    method: 'GET',
    path: '/metrics',
    summary: 'Metrics for Prometheus',
    role: 'viewer',
    alsoAnswers: { 'text/plain': 'gameplane_features{state="Active"} 3\n' },
  },
  getBackup: {
    method: 'GET',
    path: '/v1/backup',
    summary: 'A consistent copy of the database',
    description: 'It holds every write that was answered before this request. Serve the file to restore it.',
    role: 'admin',
    downloads: 'application/vnd.sqlite3',
    errors: ['storage_unavailable'],
  },
} as const satisfies Record<string, Route>;
