/** The format of a scenario: who is there, what they do and when, and what should come of it. */
import * as z from 'zod';
import { levelSchema, stacksSchema } from '../effects/effect-spec.js';
import { settingsSchema } from '../kernel/header.js';
import { didYouMean } from '../kernel/names.js';
import { isList } from '../kernel/plain-data.js';
import { idSchema, namedRecord, nameSchema } from '../kernel/schemas.js';
import { rotationSchema, vectorSchema } from '../spatial/transform.js';

export const LONGEST_RUN_SECONDS = 3600;
export const MOST_RUNS = 10_000;
const MOST_ENTRIES = 1000;
const SHORTEST_INTERVAL_SECONDS = 0.01;

const timeSchema = z.number().min(0).max(LONGEST_RUN_SECONDS);

/** `levels: 5` is as good as `levels: [5]`. */
function oneOrMore<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.preprocess((given) => (isList(given) ? given : [given]), z.array(item).max(MOST_ENTRIES));
}

interface Forms {
  /** By the field that says what an entry is: the other fields that it needs, and those that it may have. */
  readonly [verb: string]: { readonly needs?: readonly string[]; readonly takes?: readonly string[] };
}

/** One object for all forms, since a union could not tell a misspelt field from a wrong form. */
function checkForm(
  forms: Forms,
  common: readonly string[],
): (entry: object, context: z.RefinementCtx) => void {
  return (entry, context) => {
    const given = Object.keys(entry);
    const [verb, ...others] = given.filter((field) => Object.hasOwn(forms, field));
    const report = (message: string, ...path: string[]): void =>
      context.addIssue({ code: 'custom', message, path });
    if (verb === undefined || others.length > 0)
      return report(`Give exactly one of ${Object.keys(forms).join(', ')}.`);
    const { needs = [], takes = [] } = forms[verb] ?? {};
    for (const field of needs) if (!given.includes(field)) report(`"${verb}" needs "${field}".`);
    for (const field of given)
      if (![verb, ...common, ...needs, ...takes].includes(field))
        report(`This has no meaning with "${verb}".`, field);
  };
}

const actorSchema = z.strictObject({
  class: nameSchema.optional(),
  team: z.int().optional(),
  location: vectorSchema.optional(),
  rotation: rotationSchema.optional(),
  level: levelSchema.optional(),
  attributes: namedRecord(z.number()).default({}),
  abilities: oneOrMore(nameSchema).default([]),
});

const ACTION_FORMS: Forms = {
  cast: { needs: ['actor'], takes: ['target', 'location', 'setByCaller', 'refused'] },
  apply: { needs: ['target'], takes: ['actor', 'stacks', 'setByCaller', 'refused'] },
  move: { needs: ['actor'] },
  activate: {},
  deactivate: {},
  command: { takes: ['refused'] },
};

const intervalSchema = z.union([
  z.number().min(SHORTEST_INTERVAL_SECONDS).max(LONGEST_RUN_SECONDS),
  z.literal('tick', {
    error: ({ input }) => `Expected seconds, or "tick".${didYouMean(String(input), ['tick'])}`,
  }),
]);

const actionSchema = z
  .strictObject({
    at: timeSchema.default(0),
    every: intervalSchema.optional(),
    until: timeSchema.optional(),
    cast: nameSchema.optional(),
    apply: nameSchema.optional(),
    move: vectorSchema.optional(),
    activate: nameSchema.optional(),
    deactivate: nameSchema.optional(),
    command: z.looseObject({ type: z.string() }).optional(),
    actor: idSchema.optional(),
    target: idSchema.optional(),
    location: vectorSchema.optional(),
    stacks: stacksSchema.optional(),
    setByCaller: namedRecord(z.number()).optional(),
    refused: nameSchema.optional(),
  })
  .superRefine(checkForm(ACTION_FORMS, ['at', 'every', 'until']))
  .refine(({ every, until }) => until === undefined || every !== undefined, {
    message: 'This has no meaning without "every".',
    path: ['until'],
  });

const BOUNDS = ['is', 'within', 'atLeast', 'atMost', 'average'];

const EXPECTATION_FORMS: Forms = {
  dps: { takes: BOUNDS },
  damage: { takes: [...BOUNDS, 'at'] },
  timeToKill: { takes: BOUNDS },
  survives: {},
  attribute: { needs: ['of'], takes: [...BOUNDS, 'at'] },
  has: { needs: ['of'], takes: ['at'] },
  lacks: { needs: ['of'], takes: ['at'] },
};

const expectationSchema = z
  .strictObject({
    dps: idSchema.optional(),
    damage: idSchema.optional(),
    timeToKill: idSchema.optional(),
    survives: idSchema.optional(),
    attribute: nameSchema.optional(),
    has: nameSchema.optional(),
    lacks: nameSchema.optional(),
    of: idSchema.optional(),
    at: timeSchema.optional(),
    is: z.number().optional(),
    within: z.number().min(0).optional(),
    atLeast: z.number().optional(),
    atMost: z.number().optional(),
    average: z.boolean().optional(),
    levels: oneOrMore(levelSchema).optional(),
  })
  .superRefine(checkForm(EXPECTATION_FORMS, ['levels']))
  .refine(
    ({ dps, damage, timeToKill, attribute, is, atLeast, atMost }) =>
      (dps ?? damage ?? timeToKill ?? attribute) === undefined || (is ?? atLeast ?? atMost) !== undefined,
    'Give "is", "atLeast" or "atMost".',
  )
  .refine(({ is, within }) => within === undefined || is !== undefined, {
    message: 'This has no meaning without "is".',
    path: ['within'],
  });

/** A count stands for that many seeds, from 1. */
const seedsSchema = z
  .union([z.int().min(1).max(MOST_RUNS), z.array(z.int()).min(1).max(MOST_RUNS)])
  .transform((seeds) =>
    typeof seeds === 'number' ? Array.from({ length: seeds }, (_, index) => index + 1) : seeds,
  );

export const scenarioSchema = z
  .strictObject({
    project: z.string().min(1).default('.'),
    experience: nameSchema.optional(),
    features: oneOrMore(nameSchema).default([]),
    levels: oneOrMore(levelSchema)
      .refine((levels) => levels.length > 0, 'Give at least one level.')
      .default([1]),
    seeds: seedsSchema.default([1]),
    seconds: timeSchema.min(SHORTEST_INTERVAL_SECONDS).default(60),
    stopAtDeathOf: idSchema.optional(),
    tickRate: settingsSchema.shape.tickRate.default(30),
    health: oneOrMore(nameSchema).default(['Health']),
    actors: namedRecord(z.preprocess((given) => given ?? {}, actorSchema)),
    timeline: z.array(actionSchema).max(MOST_ENTRIES).default([]),
    expect: z.array(expectationSchema).max(MOST_ENTRIES).default([]),
  })
  .refine(({ levels, seeds }) => levels.length * seeds.length <= MOST_RUNS, {
    message: `Levels times seeds may come to ${MOST_RUNS} runs.`,
    path: ['seeds'],
  });

export type Scenario = z.output<typeof scenarioSchema>;
export type Action = z.output<typeof actionSchema>;
export type Expectation = z.output<typeof expectationSchema>;
