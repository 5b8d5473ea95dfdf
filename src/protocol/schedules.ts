import * as z from 'zod';
import { BUILT_IN_STATES } from '../engine/features/states.js';
import { caselessEnum, idSchema } from '../engine/kernel/schemas.js';
import { targetsRequestSchema } from './changes.js';
import { failureSchema, scopeSchema } from './features.js';
import { pageOf, pageQuerySchema } from './queries.js';
import { documented, type Route } from './route.js';
import { loweringSchema, scopeField } from './targets.js';
import { spanSchema, timeSchema, timeZoneSchema } from './times.js';

const STATUSES = ['Pending', 'Running', 'Done', 'Missed', 'Failed'] as const;

const optionalFields = {
  ...scopeField,
  cascade: loweringSchema.shape.cascade,
  reason: loweringSchema.shape.reason.nullish(),
  at: timeSchema.nullish(),
  cron: z
    .string()
    .max(256)
    .nullish()
    .describe('In place of `at`: five fields, read in `timeZone` or else in UTC.'),
  timeZone: timeZoneSchema.nullish(),
  until: timeSchema.nullish(),
  durationSeconds: spanSchema
    .positive()
    .nullish()
    .describe('In place of `until`: how long each start lasts.'),
  preloadSeconds: spanSchema.nullish().describe('Raise the features to Loaded this long before a start.'),
};

const requestSchema = documented(
  'ScheduleRequest',
  z.strictObject({ id: idSchema.optional(), targets: targetsRequestSchema, ...optionalFields }),
  {
    id: 'winter-weekend',
    targets: { Winter: 'Active' },
    at: '2030-12-06T18:00',
    timeZone: 'Europe/Berlin',
    durationSeconds: 172_800,
    preloadSeconds: 600,
  },
);

const patchSchema = documented(
  'SchedulePatch',
  z.strictObject({ targets: targetsRequestSchema.optional(), ...optionalFields }),
  { until: '2030-12-09T06:00' },
);

const scheduleSchema = documented(
  'Schedule',
  z.object({
    id: z.string(),
    status: z.enum(STATUSES),
    nextAt: z.iso.datetime().nullable().describe('Its next start or end, in UTC.'),
    targets: z.record(z.string(), z.enum(BUILT_IN_STATES)),
    scope: scopeSchema,
    cascade: z.boolean(),
    at: z.string().nullable(),
    cron: z.string().nullable(),
    timeZone: z.string().nullable(),
    until: z.string().nullable(),
    durationSeconds: z.number().nullable(),
    preloadSeconds: z.number().nullable(),
    reason: z.string().nullable(),
    by: z.string(),
    error: failureSchema.nullable().describe('Why its latest start was refused.'),
  }),
  {
    id: 'winter-weekend',
    status: 'Pending',
    nextAt: '2030-12-06T17:00:00.000Z',
    targets: { Winter: 'Active' },
    scope: null,
    cascade: false,
    at: '2030-12-06T18:00',
    cron: null,
    timeZone: 'Europe/Berlin',
    until: null,
    durationSeconds: 172_800,
    preloadSeconds: 600,
    reason: null,
    by: 'live-ops',
    error: null,
  },
);

export type ScheduleRequest = z.output<typeof requestSchema>;
export type SchedulePatch = z.output<typeof patchSchema>;
export type Schedule = z.output<typeof scheduleSchema>;

const path = '/v1/schedules/{id}';
const params = z.object({ id: idSchema.meta({ examples: ['winter-weekend'] }) });

export const scheduleRoutes = {
  createSchedule: {
    method: 'POST',
    path: '/v1/schedules',
    summary: 'Set targets at a time, once or again and again',
    description: 'At the end, each target goes back to what it was, unless someone changed it meanwhile.',
    role: 'operator',
    body: requestSchema,
    reply: scheduleSchema,
    creates: true,
    errors: ['already_exists', 'unknown_reference'],
  },
  listSchedules: {
    method: 'GET',
    path: '/v1/schedules',
    summary: 'List schedules',
    role: 'viewer',
    query: pageQuerySchema.extend({ status: caselessEnum(STATUSES).optional() }),
    reply: pageOf(scheduleSchema),
  },
  getSchedule: {
    method: 'GET',
    path,
    summary: 'Read a schedule',
    role: 'viewer',
    params,
    reply: scheduleSchema,
  },
  updateSchedule: {
    method: 'PATCH',
    path,
    summary: 'Edit a schedule',
    description: 'What is left out is kept, and null clears. A moment that has fired does not fire again.',
    role: 'operator',
    params,
    body: patchSchema,
    reply: scheduleSchema,
    errors: ['unknown_reference'],
  },
  deleteSchedule: {
    method: 'DELETE',
    path,
    summary: 'Delete a schedule, and leave the targets as they are',
    description: 'To close an open window, set its `until` to now instead.',
    role: 'operator',
    params,
  },
} as const satisfies Record<string, Route>;

const summarySchema = z
  .object(scheduleSchema.shape)
  .pick({ id: true, status: true, nextAt: true, error: true });

export const SCHEDULE_EVENTS = {
  'schedule.created': summarySchema.describe('A schedule was stored.'),
  'schedule.updated': summarySchema.describe('A schedule was edited.'),
  'schedule.deleted': summarySchema.describe('A schedule was deleted.'),
  'schedule.preloaded': summarySchema.describe('The time to preload came.'),
  'schedule.started': summarySchema.describe('A start set the targets.'),
  'schedule.ended': summarySchema.describe('A window closed.'),
  'schedule.missed': summarySchema.describe('A window closed before it could open.'),
  'schedule.failed': summarySchema.describe('A start was refused.'),
} as const;
