import * as z from 'zod';
import { getRegistryRow, listRegistryRows } from '../../engine/actions/data-registries.js';
import { setExperience } from '../../engine/actions/set-experience.js';
import { listCheats, runCheat } from '../../engine/world/cheats.js';
import { SNAPSHOT_FORMAT, SNAPSHOT_VERSION } from '../../engine/world/snapshot.js';
import { step } from '../../engine/world/step.js';
import { getSnapshot, getWorld } from '../../engine/world/world-queries.js';
import { pageOf } from '../queries.js';
import { documented } from '../route.js';
import { operationRoute } from './operation-route.js';
import { cheatSchema, dataSchema, originSchema, worldSchema } from './views.js';

const snapshotSchema = documented(
  'WorldSnapshot',
  z.object({
    format: z.literal(SNAPSHOT_FORMAT),
    version: z.int(),
    header: dataSchema,
    records: z.record(z.string(), z.array(dataSchema)),
  }),
  {
    format: SNAPSHOT_FORMAT,
    version: SNAPSHOT_VERSION,
    header: { timeUs: 12_500_000 },
    records: { actors: [] },
  },
);

const rowSchema = documented(
  'RegistryRow',
  z.object({ name: z.string(), value: z.unknown(), source: originSchema.extend({ priority: z.number() }) }),
  { name: 'Chest', value: { gold: 50 }, source: { feature: 'Winter', priority: 10 } },
);

const cheatResultsSchema = documented(
  'CheatResults',
  z.object({
    results: z.array(
      z.object({
        ok: z.boolean(),
        value: z.unknown().optional(),
        error: z.looseObject({ code: z.string(), detail: z.string() }).optional(),
      }),
    ),
  }),
  { results: [{ ok: true }] },
);

export const worldStateRoutes = {
  getWorld: operationRoute('GET ', getWorld, { summary: 'Read a world', reply: worldSchema }),
  stepWorld: operationRoute('POST /step', step, {
    summary: "Move a manual world's time on",
    example: { seconds: 1 },
    reply: worldSchema,
    errors: ['not_manual', 'step_limit'],
  }),
  setExperience: operationRoute('PUT /experience', setExperience, {
    summary: 'Switch to another experience',
    description: 'What both need never blinks. On failure the old one stays.',
    example: { experience: 'Deathmatch' },
    reply: worldSchema,
    errors: ['unknown_reference', 'experience_failed'],
  }),
  getWorldSnapshot: operationRoute('GET /snapshot', getSnapshot, {
    summary: "Export a world's whole state",
    reply: snapshotSchema,
  }),
  listRegistryRows: operationRoute('GET /data-registries/{registry}', listRegistryRows, {
    summary: "List a data registry's rows",
    reply: pageOf(rowSchema),
    errors: ['feature_inactive'],
  }),
  getRegistryRow: operationRoute('GET /data-registries/{registry}/{row}', getRegistryRow, {
    summary: 'Read a row from its highest-priority source',
    reply: rowSchema,
    errors: ['feature_inactive'],
  }),
  listCheats: operationRoute('GET /cheats', listCheats, {
    summary: 'List the cheats that features have added',
    reply: pageOf(cheatSchema),
  }),
  runCheat: operationRoute('POST /cheats/{cheat}', runCheat, {
    summary: "Run a cheat's commands",
    reply: cheatResultsSchema,
  }),
};
