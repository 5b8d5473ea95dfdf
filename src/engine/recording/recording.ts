/** The format of a recording: all that a world was told, in order, and what it did each time. */
import * as z from 'zod';
import type { Situation } from '../actions/situation.js';
import { isList, isPlainObject } from '../kernel/plain-data.js';
import { LONGEST_SECONDS, toMicroseconds } from '../kernel/time.js';
import { contentStampSchema } from './content-stamp.js';

export const RECORDING_FORMAT = 'gameplane-recording';
export const RECORDING_VERSION = 1;

const outcomeSchema = z.strictObject({
  events: z.array(z.looseObject({ type: z.string(), time: z.number() })).optional(),
  result: z.looseObject({ ok: z.boolean() }).optional().describe("A command's answer, if it has one by now."),
  thrown: z.string().optional().describe('Why the world stopped.'),
  moved: z.unknown().optional().describe('By id, the locations that have changed since the last look.'),
  random: z.unknown().optional().describe('The state of the random numbers, at that look.'),
});

const stepFields = {
  timeUs: z.int().min(0).max(toMicroseconds(LONGEST_SECONDS)).describe("The world's time after the step."),
  content: contentStampSchema.optional().describe('In force from this step on.'),
  actorLimit: z
    .strictObject({ count: z.int(), detail: z.string() })
    .optional()
    .describe('The server had no room for more actors than this.'),
  outcome: outcomeSchema,
};

/** It drops the other limits of a server, which make no difference to a world. */
export const worldLimitsSchema = z.object({
  maxCommandWork: z.int().min(1),
  maxStepWork: z.int().min(1),
  maxOversizedStepWork: z.int().min(1).exactOptional(),
  maxRegistrations: z.int().min(1).exactOptional(),
  maxTargetingHandles: z.int().min(1).exactOptional(),
  maxTargetingWork: z.int().min(1).exactOptional(),
  maxCoordinate: z.int().min(1).exactOptional(),
});

const pausedAfter = z
  .int()
  .min(0)
  .optional()
  .describe('After this many turns something else came between, and a `resume` goes on.');

const situationSchema = z
  .looseObject({})
  .refine(
    ({ features, loadingMode }) => isList(features) && isPlainObject(loadingMode),
    'Expected "features" and "loadingMode".',
  ) as unknown as z.ZodType<Situation>;

export const recordedStepSchema = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('load'),
    snapshot: z.looseObject({}),
    limits: worldLimitsSchema,
    ...stepFields,
  }),
  z.strictObject({ kind: z.literal('features'), situation: situationSchema, ...stepFields }),
  z.strictObject({
    kind: z.literal('start'),
    lowered: z.array(z.string()).readonly(),
    needsHolds: z.boolean(),
    pausedAfter,
    ...stepFields,
  }),
  z.strictObject({
    kind: z.literal('command'),
    command: z.unknown(),
    sender: z.unknown().describe('The rights that it came with.'),
    pausedAfter,
    ...stepFields,
  }),
  z.strictObject({
    kind: z.literal('resume'),
    failure: z.looseObject({ code: z.string(), message: z.string() }).optional(),
    pausedAfter,
    ...stepFields,
  }),
  z.strictObject({
    kind: z.literal('clock'),
    pausedAfter: z.int().min(0).optional().describe('Only this many timers and ticks ran; more were due.'),
    ...stepFields,
  }),
]);

export const recordingSchema = z.strictObject({
  format: z.literal(RECORDING_FORMAT, "Expected what a world's /recording answered."),
  version: z.literal(
    RECORDING_VERSION,
    `This release reads recordings of version ${RECORDING_VERSION}. A later one needs a later release.`,
  ),
  world: z.string(),
  startedAt: z.string(),
  endedAt: z.string().nullable().describe('Null while the world exists.'),
  truncated: z.boolean().describe('It reached its bound, and lacks what came later.'),
  steps: z.array(recordedStepSchema),
});

export type Outcome = z.output<typeof outcomeSchema>;
export type RecordedStep = z.output<typeof recordedStepSchema>;
export type Recording = z.output<typeof recordingSchema>;
