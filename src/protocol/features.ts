import * as z from 'zod';
import { BUILT_IN_STATES, DESTINATION_STATES, FEATURE_STATES } from '../engine/features/states.js';
import { caselessEnum, idSchema } from '../engine/kernel/schemas.js';
import { pageOf, pageQuerySchema } from './queries.js';
import { documented, exampleOf, type Route } from './route.js';

export const DEFAULT_PAUSE_SECONDS = 30;
const LONGEST_PAUSE_SECONDS = 86_400;

export const featureStateSchema = z.enum(FEATURE_STATES).meta({ id: 'FeatureState' });
export const destinationStateSchema = z.enum(DESTINATION_STATES).meta({ id: 'DestinationState' });
export const failureSchema = z.object({ code: z.string(), message: z.string() }).meta({ id: 'Failure' });

const selectorSchema = z.object({
  labels: z.record(z.string(), z.array(z.string())).optional(),
  percent: z.number().optional(),
});

export const scopeSchema = selectorSchema
  .extend({ anyOf: z.array(selectorSchema).optional() })
  .nullable()
  .describe('Null: the target applies everywhere.');

export const killSwitchSchema = z
  .object({ reason: z.string(), unload: z.boolean(), by: z.string(), at: z.iso.datetime() })
  .meta({ id: 'KillSwitch' });

export type KillSwitch = z.output<typeof killSwitchSchema>;

export const pauserSchema = documented('Pauser', z.object({ tag: z.string(), timeoutSeconds: z.number() }), {
  tag: 'save-scores',
  timeoutSeconds: 30,
});

const holderSchema = z.object({
  kind: z.enum(['feature', 'world']),
  name: z.string(),
  state: destinationStateSchema.describe('Where it holds the feature.'),
});

export const bundleSourceSchema = z.object({
  url: z.string().describe('Without its query, which may be a secret.'),
  sha256: z.string(),
});

export const featureSchema = documented(
  'Feature',
  z.object({
    name: z.string(),
    url: z.string().describe('Any route takes it, URL-encoded, in place of the name.'),
    friendlyName: z.string(),
    description: z.string(),
    version: z.string(),
    state: featureStateSchema,
    targetState: destinationStateSchema.describe(
      'What an operator asked for; until then, what the descriptor says.',
    ),
    initialState: z.enum(BUILT_IN_STATES),
    enabled: z.boolean().describe('A feature that is not enabled starts with the target Installed.'),
    allowed: z.boolean(),
    deniedReason: z.string().nullable(),
    dependencies: z.array(z.object({ name: z.string(), activate: z.boolean(), optional: z.boolean() })),
    externalPlugins: z.array(z.string()).describe('The plugins that it names and that are not features.'),
    holders: z.array(holderSchema),
    pausers: z.array(pauserSchema),
    actions: z.array(z.looseObject({ type: z.string() })).describe('Empty until it is registered.'),
    metadata: z.record(z.string(), z.unknown()),
    scope: scopeSchema,
    killSwitch: killSwitchSchema
      .nullable()
      .describe('Its own. That of a dependency shows in `deniedReason`.'),
    warnings: z.array(z.string()),
    worldErrors: z.array(z.object({ world: z.string(), error: failureSchema })),
    error: failureSchema.nullable(),
    bundle: bundleSourceSchema
      .extend({ isDownloaded: z.boolean() })
      .optional()
      .describe('Absent for a feature of the project.'),
  }),
  {
    name: 'Winter',
    url: 'file:Plugins/GameFeatures/Seasons/Winter/Winter.uplugin',
    friendlyName: 'Winter event',
    description: 'Snow, ice and snowballs.',
    version: '1.0',
    state: 'Active',
    targetState: 'Active',
    initialState: 'Registered',
    enabled: true,
    allowed: true,
    deniedReason: null,
    dependencies: [{ name: 'Weather', activate: true, optional: false }],
    externalPlugins: ['Niagara'],
    holders: [],
    pausers: [],
    actions: [{ type: 'External', class: 'GameFeatureAction_AudioActionBase', properties: {} }],
    metadata: { Season: 'Winter' },
    scope: null,
    killSwitch: null,
    warnings: [],
    worldErrors: [],
    error: null,
  },
);

export type Feature = z.output<typeof featureSchema>;
export type Pauser = z.output<typeof pauserSchema>;

export const featureParamsSchema = z.object({
  name: z
    .string()
    .meta({ description: "The feature's name in any letter case, or its `url`.", examples: ['Winter'] }),
});

export const pauseSecondsSchema = z.number().min(0).max(LONGEST_PAUSE_SECONDS).default(DEFAULT_PAUSE_SECONDS);

const pauserParamsSchema = featureParamsSchema.extend({ tag: idSchema.meta({ examples: ['save-scores'] }) });

export const featureRoutes = {
  listFeatures: {
    method: 'GET',
    path: '/v1/features',
    summary: 'List features',
    description:
      'Sorted by name. Follow the control stream from `cursor` to miss nothing. As CSV it is not paged unless `limit` is given.',
    role: 'viewer',
    query: pageQuerySchema.extend({
      state: caselessEnum(FEATURE_STATES).optional().describe('Only those in this state.'),
    }),
    reply: documented('FeatureList', pageOf(featureSchema).extend({ cursor: z.string() }), {
      items: [exampleOf(featureSchema)],
      cursor: 'Yk3xQ9fLw2Ab.42',
    }),
    alsoAnswers: {
      'text/csv': 'name,friendlyName,description,version,state\r\nWinter,Winter event,Snow.,1.0,Active\r\n',
    },
  },
  getFeature: {
    method: 'GET',
    path: '/v1/features/{name}',
    summary: 'Read a feature',
    role: 'viewer',
    params: featureParamsSchema,
    reply: featureSchema,
    versioned: true,
  },
  putPauser: {
    method: 'PUT',
    path: '/v1/features/{name}/pausers/{tag}',
    summary: 'Make the next deactivation wait',
    description:
      'The feature stays in Deactivating, with its gameplay in place, until the pauser is deleted or its time runs out.',
    role: 'server',
    params: pauserParamsSchema,
    body: documented(
      'PauserRequest',
      z.strictObject({ timeoutSeconds: pauseSecondsSchema.describe('Counted from entering Deactivating.') }),
      { timeoutSeconds: 60 },
    ),
    reply: pauserSchema,
    versioned: true,
  },
  deletePauser: {
    method: 'DELETE',
    path: '/v1/features/{name}/pausers/{tag}',
    summary: 'Let a deactivation go on',
    role: 'server',
    params: pauserParamsSchema,
    versioned: true,
  },
} as const satisfies Record<string, Route>;
