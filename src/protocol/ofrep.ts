import * as z from 'zod';
import { namedRecord } from '../engine/kernel/schemas.js';
import { destinationStateSchema } from './features.js';
import { documented, exampleOf, type Route } from './route.js';

// The protocol is not ours, so fields that a later version of it adds are let through.
const requestSchema = documented(
  'OfrepRequest',
  z.looseObject({
    context: namedRecord(z.unknown())
      .refine(({ targetingKey }) => typeof (targetingKey ?? '') === 'string', 'targetingKey must be a text.')
      .nullish()
      .describe('`targetingKey` is the id. Other texts, numbers and booleans are the labels.'),
  }),
  { context: { targetingKey: 'eu-17', region: 'eu' } },
);

const evaluationSchema = documented(
  'OfrepEvaluation',
  z.object({
    key: z.string(),
    value: z.boolean().describe('Whether the desired state is Active.'),
    variant: destinationStateSchema,
    reason: z.enum(['STATIC', 'TARGETING_MATCH', 'SPLIT', 'DISABLED']),
  }),
  { key: 'Winter', value: true, variant: 'Active', reason: 'TARGETING_MATCH' },
);

const errorSchema = documented(
  'OfrepError',
  z.object({
    key: z.string().optional(),
    errorCode: z.enum(['FLAG_NOT_FOUND', 'INVALID_CONTEXT', 'PARSE_ERROR']),
    errorDetails: z.string(),
  }),
  {
    key: 'Wintr',
    errorCode: 'FLAG_NOT_FOUND',
    errorDetails: 'There is no feature "Wintr". Did you mean "Winter"?',
  },
);

export type OfrepContext = z.output<typeof requestSchema>['context'];
export type OfrepEvaluation = z.output<typeof evaluationSchema>;
export type OfrepError = z.output<typeof errorSchema>;

const evaluating = { method: 'POST', role: 'viewer', body: requestSchema, isRoutine: true } as const;
const malformed = { description: 'The body or its context is malformed', schema: errorSchema };

export const ofrepRoutes = {
  evaluateFlag: {
    ...evaluating,
    path: '/ofrep/v1/evaluate/flags/{key}',
    summary: 'Ask whether a feature is on, as OpenFeature SDKs do',
    params: z.object({ key: z.string().meta({ examples: ['Winter'] }) }),
    reply: evaluationSchema,
    otherReplies: { 400: malformed, 404: { description: 'There is no such feature', schema: errorSchema } },
  },
  evaluateFlags: {
    ...evaluating,
    path: '/ofrep/v1/evaluate/flags',
    summary: 'Ask that of every feature',
    description: 'The `ETag` is of the evaluated body. Send it back as `If-None-Match`.',
    reply: documented('OfrepEvaluations', z.object({ flags: z.array(evaluationSchema) }), {
      flags: [exampleOf(evaluationSchema)],
    }),
    otherReplies: { 304: { description: 'The body would be the same' }, 400: malformed },
  },
} as const satisfies Record<string, Route>;
