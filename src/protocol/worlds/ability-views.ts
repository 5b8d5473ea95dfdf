import * as z from 'zod';
import { documented, exampleOf } from '../route.js';

export const attributeValuesSchema = z.object({ base: z.number(), current: z.number() });

export const grantSchema = documented(
  'Grant',
  z.object({
    handle: z.string(),
    ability: z.string(),
    level: z.number(),
    input: z.string().nullable(),
    active: z.boolean(),
    activations: z.array(z.string()),
    cooldownRemaining: z
      .number()
      .nullable()
      .describe('In seconds: 0 when it is ready, and null when what holds it back has no end.'),
    cooldownTags: z.array(z.string()).describe('It is on cooldown while its owner holds any of these.'),
    sources: z
      .array(z.looseObject({ kind: z.enum(['class', 'command', 'action', 'effect', 'until-end']) }))
      .describe('All who gave it.'),
  }),
  {
    handle: 'ability-1',
    ability: 'Fireball',
    level: 1,
    input: 'Input.Fire',
    active: false,
    activations: [],
    cooldownRemaining: 0,
    cooldownTags: ['Cooldown.Fireball'],
    sources: [{ kind: 'class', class: 'Hero' }],
  },
);

export const abilitySystemSchema = documented(
  'AbilitySystem',
  z.object({
    owner: z.string(),
    avatar: z.string().nullable(),
    attributes: z.record(z.string(), attributeValuesSchema),
    tags: z.record(z.string(), z.int()).describe('How often each tag is held. Parents are not listed.'),
    effects: z.array(
      z.object({
        handle: z.string(),
        effect: z.string(),
        source: z.string().nullable().describe('Null once it has been destroyed.'),
        level: z.number(),
        stacks: z.int(),
        remaining: z.number().nullable().describe('In seconds, or null when it is infinite.'),
        inhibited: z.boolean(),
        tags: z.array(z.string()).describe('Those that it grants.'),
      }),
    ),
    abilities: z.array(grantSchema),
    cues: z.array(z.string()).describe('Those that are running.'),
  }),
  {
    owner: 'hero-1',
    avatar: 'hero-1',
    attributes: { Health: { base: 94, current: 94 } },
    tags: { 'Status.Poisoned': 1 },
    effects: [
      {
        handle: 'effect-1',
        effect: 'Poison',
        source: 'hero-2',
        level: 1,
        stacks: 2,
        remaining: 4,
        inhibited: false,
        tags: ['Status.Poisoned'],
      },
    ],
    abilities: [exampleOf(grantSchema)],
    cues: ['GameplayCue.Poison'],
  },
);
