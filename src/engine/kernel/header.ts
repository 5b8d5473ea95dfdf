import * as z from 'zod';
import { randomStateSchema, seedRandom } from './random.js';
import { caselessEnum, namedRecord } from './schemas.js';
import { LONGEST_SECONDS, toMicroseconds } from './time.js';

export const CLOCKS = ['Realtime', 'Manual'] as const;
export const NET_MODES = ['Standalone', 'ListenServer', 'DedicatedServer', 'Client'] as const;

const MOST_LABELS = 100;

export const labelsSchema = namedRecord(z.string().max(256)).refine(
  (labels) => Object.keys(labels).length <= MOST_LABELS,
  `At most ${MOST_LABELS} labels.`,
);

export const settingsSchema = z.strictObject({
  clock: caselessEnum(CLOCKS).describe('A manual world moves only when it is stepped. Realtime by default.'),
  tickRate: z.number().min(0.001).max(1000).describe('Ticks a second; 30 by default.'),
  netMode: caselessEnum(NET_MODES).describe(
    "Picks actions' client entries, server entries or both. Standalone by default.",
  ),
  seed: z.int().describe('The same seed, content and commands give the same events.'),
  labels: labelsSchema,
  durable: z.boolean().describe('Whether it is stored, and survives a restart. True by default.'),
  record: z.boolean().optional().describe('Whether it keeps a recording. False by default.'),
});

export type WorldSettings = z.output<typeof settingsSchema>;

const timeSchema = z.int().min(0).max(toMicroseconds(LONGEST_SECONDS));
const counterSchema = z
  .int()
  .min(0)
  .max(2 ** 52);

/** Where a world holds each feature that its experience needs. */
const holdsSchema = z.array(
  z.strictObject({ feature: z.string(), state: z.enum(['Registered', 'Loaded', 'Active']) }),
);

export type Holds = z.output<typeof holdsSchema>;

/** The part of a world's state that is in no other record. */
export const headerSchema = z.strictObject({
  settings: settingsSchema,
  timeUs: timeSchema,
  /** No tick at or before this instant is still to run. */
  tickedThroughUs: timeSchema,
  random: randomStateSchema,
  lastSerial: counterSchema,
  /** The last number used in generated ids, by prefix. */
  counters: namedRecord(counterSchema),
  /** The features whose definitions can be used. */
  usableFeatures: z.array(z.string()),
  holds: holdsSchema,
});

export type Header = z.output<typeof headerSchema>;

const DEFAULT_SETTINGS: WorldSettings = {
  clock: 'Realtime',
  tickRate: 30,
  netMode: 'Standalone',
  seed: 0,
  labels: {},
  durable: true,
};

export function createHeader(given: Partial<WorldSettings>): Header {
  const defined = Object.entries(given).filter(([, value]) => value !== undefined);
  const settings: WorldSettings = { ...DEFAULT_SETTINGS, ...Object.fromEntries(defined) };
  return {
    settings,
    timeUs: 0,
    tickedThroughUs: 0,
    random: seedRandom(settings.seed),
    lastSerial: 0,
    counters: {},
    usableFeatures: [],
    holds: [],
  };
}
