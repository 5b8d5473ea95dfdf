import * as z from 'zod';
import { EXPERIENCE_STATES } from '../../engine/actions/set-experience.js';
import { CLOCKS, NET_MODES } from '../../engine/kernel/header.js';
import { failureSchema } from '../features.js';
import { documented, exampleOf } from '../route.js';
import { abilitySystemSchema } from './ability-views.js';

export const dataSchema = z.record(z.string(), z.unknown());
export const vectorSchema = z.object({ x: z.number(), y: z.number(), z: z.number() }).meta({ id: 'Vector' });

/** Who an action belongs to. Both are absent for what a command added. */
export const originSchema = z.object({ feature: z.string().optional(), experience: z.string().optional() });

export const widgetSchema = z.object({
  widget: z.string(),
  slot: z.string().nullable(),
  properties: dataSchema,
  source: originSchema,
});
export const inputMappingSchema = z.object({
  mapping: z.string(),
  priority: z.number(),
  keys: z.record(z.string(), z.string()),
  source: originSchema,
});
export const cueHandlerSchema = z.object({
  tag: z.string(),
  notify: z.string(),
  properties: dataSchema,
  source: originSchema,
});

export const cheatSchema = documented(
  'Cheat',
  z.object({
    name: z.string(),
    description: z.string(),
    commands: z.array(dataSchema),
    source: originSchema,
  }),
  {
    name: 'BuildSnowman',
    description: 'One more snowman.',
    commands: [{ type: 'spawnActor', class: 'Snowman' }],
    source: { feature: 'Winter' },
  },
);

export const worldSchema = documented(
  'World',
  z.object({
    id: z.string(),
    status: z.literal('Running'),
    clock: z.enum(CLOCKS),
    tickRate: z.number(),
    netMode: z.enum(NET_MODES),
    seed: z.int().optional().describe('A player is not told.'),
    labels: z.record(z.string(), z.string()),
    durable: z.boolean(),
    record: z.boolean().optional(),
    time: z.number().describe('In seconds.'),
    actorCount: z.int(),
    activeFeatures: z.array(z.string()).describe('In the order in which they were applied here.'),
    experience: z
      .object({
        name: z.string(),
        state: z.enum(EXPERIENCE_STATES),
        error: failureSchema.nullable(),
        defaultPawn: z.string().nullable(),
        playerState: z.string().nullable(),
      })
      .nullable(),
    gameplayCues: z.array(cueHandlerSchema),
  }),
  {
    id: 'match-1',
    status: 'Running',
    clock: 'Manual',
    tickRate: 30,
    netMode: 'Standalone',
    seed: 7,
    labels: { region: 'eu' },
    durable: true,
    time: 12.5,
    actorCount: 3,
    activeFeatures: ['ArenaCore'],
    experience: { name: 'Deathmatch', state: 'Loaded', error: null, defaultPawn: 'Hero', playerState: null },
    gameplayCues: [],
  },
);

export const idleWorldSchema = z
  .object({
    id: z.string(),
    status: z.enum(['Loading', 'Stopped']),
    durable: z.boolean(),
    error: failureSchema.nullable().describe('Why it stopped.'),
  })
  .meta({ id: 'IdleWorld', description: 'A world that is not running, as the list shows it.' });

export const componentSchema = documented(
  'Component',
  z.object({
    name: z.string(),
    class: z.string(),
    properties: dataSchema,
    sources: z
      .array(originSchema.extend({ request: z.string() }))
      .describe('The requests that share it. A built-in one has none.'),
  }),
  {
    name: 'SnowTrail',
    class: 'SnowTrail',
    properties: { length: 3 },
    sources: [{ request: 'request-1', feature: 'Winter' }],
  },
);

export const initStatesSchema = z.record(
  z.string(),
  z.object({
    state: z.string().nullable(),
    waitingFor: z.array(z.string()).describe('What blocks its next state.'),
    implementer: z.string().nullable().describe('A component, or null when it is outside.'),
  }),
);

export const actorFieldsSchema = z.object({
  class: z.string(),
  location: vectorSchema,
  rotation: z.object({ pitch: z.number(), yaw: z.number(), roll: z.number() }),
  velocity: vectorSchema,
  team: z.int().nullable(),
  controller: z.string().nullable(),
  playerState: z.string().nullable(),
  facts: z.record(z.string(), z.boolean()),
  tags: z.array(z.string()),
  lifespan: z.number().nullable().describe('The seconds that it has left.'),
  placedBy: originSchema.nullable().describe('Whose action spawned it, and will take it away.'),
});

export const actorSchema = documented(
  'Actor',
  z.object({
    id: z.string(),
    ...actorFieldsSchema.shape,
    collider: dataSchema.nullable().describe("Its own, or its class's."),
    blocked: z.boolean().describe('Whether something keeps it from following its velocity.'),
    slide: vectorSchema.optional().describe('Its real velocity, while it slides along what blocks it.'),
    targetingParams: dataSchema.nullable(),
    receiver: z.boolean(),
    components: z.array(componentSchema),
    initStates: initStatesSchema,
    widgets: z.array(widgetSchema),
    inputMappings: z.array(inputMappingSchema),
    abilitySystem: abilitySystemSchema.nullable().describe("Its own, or its player state's."),
  }),
  {
    id: 'hero-1',
    class: 'Hero',
    location: { x: 100, y: 0, z: 0 },
    rotation: { pitch: 0, yaw: 90, roll: 0 },
    velocity: { x: 0, y: 0, z: 0 },
    team: 1,
    controller: null,
    playerState: null,
    facts: { PawnData: true },
    tags: [],
    lifespan: null,
    placedBy: null,
    collider: { shape: 'Capsule', radius: 34, halfHeight: 88 },
    blocked: false,
    targetingParams: null,
    receiver: true,
    components: [exampleOf(componentSchema)],
    initStates: {
      PawnExtension: {
        state: 'InitState.Spawned',
        waitingFor: ['The fact Controller must be true.'],
        implementer: 'PawnExtension',
      },
    },
    widgets: [],
    inputMappings: [],
    abilitySystem: null,
  },
);

export const playerSchema = z.object({
  id: z.string().describe('The actor that its token was made for.'),
  avatar: z.string().nullable().describe('The actor that it moves.'),
  confirmedPredictions: z
    .array(z.union([z.string(), z.number()]))
    .describe('The keys of its latest activations, whose results this snapshot holds.'),
});

export type WorldView = z.output<typeof worldSchema>;
export type IdleWorldView = z.output<typeof idleWorldSchema>;
