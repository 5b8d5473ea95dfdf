import * as z from 'zod';
import { byId } from '../../actors/space.js';
import { ATTRIBUTES } from '../../formulas/formula-scope.js';
import { formulaSchema } from '../../formulas/formula.js';
import { reference } from '../../kernel/markers.js';
import { caselessEnum } from '../../kernel/schemas.js';
import { distanceToSurface } from '../../spatial/body.js';
import { cross, dot, lengthOf, subtract } from '../../spatial/vector.js';
import type { Candidate, Search } from '../search.js';
import { defineTask } from '../targeting-task.js';

const HEAVIEST = 1e9;
/** Scores are cut to this, so that weighing and summing them cannot overflow. */
const HIGHEST_SCORE = 1e290;

const weightSchema = z.number().min(-HEAVIEST).max(HEAVIEST).default(1);
const sortFields = { ascending: z.boolean().default(true), weight: weightSchema };

type Score = (candidate: Candidate) => number;

const finite = (value: number): number => (Number.isFinite(value) ? value : 0);
const within = (value: number, bound: number): number => Math.max(-bound, Math.min(bound, value));
const largest = (values: readonly number[]): number =>
  values.reduce((most, value) => Math.max(most, value), -Infinity);

/** Adds raw scores to those so far, scaled to at most 1 and weighed, and sorts lowest first. One that is not finite is 0. */
export function blend(
  search: Search,
  raw: readonly number[],
  { ascending, weight }: { ascending: boolean; weight: number },
): void {
  const scores = raw.map(finite);
  const divisor = largest(scores.map(Math.abs)) || 1;
  const factor = within(finite(ascending ? weight : -weight), HEAVIEST);
  for (const [index, candidate] of search.candidates.entries())
    candidate.score += ((scores[index] ?? 0) / divisor) * factor;
  search.candidates.sort((first, second) => first.score - second.score || byId(first, second));
}

function angleIn({ axes, request }: Search): Score {
  return ({ actor }) => {
    const apart = subtract(actor.location, request.origin);
    return (Math.atan2(lengthOf(cross(axes[0], apart)), dot(axes[0], apart) + 0) * 180) / Math.PI;
  };
}

function attributeIn({ layers }: Search, name: string): Score {
  return ({ actor }) => layers.attributes.store.find(layers.systems.ownerFor(actor), name)?.current ?? 0;
}

export const sortByDistanceTask = defineTask({
  name: 'SortByDistance',
  description: 'Scores by distance from the origin.',
  schema: z.strictObject({
    toSurface: z.boolean().default(false).describe("Measures to the collider's edge."),
    ...sortFields,
  }),
  run(params, search) {
    const toSurface: Score = ({ actor }) =>
      distanceToSurface(search.layers.space.bodyOf(actor), search.request.origin);
    blend(
      search,
      search.candidates.map(params.toSurface ? toSurface : (candidate) => search.distanceTo(candidate)),
      params,
    );
  },
});

export const sortByAttributeTask = defineTask({
  name: 'SortByAttribute',
  description: "Scores by an attribute's current value, which is 0 for an actor that lacks it.",
  schema: z.strictObject({
    attribute: reference(ATTRIBUTES),
    relativeTo: reference(ATTRIBUTES)
      .optional()
      .describe('Another attribute of the same actor to divide by.'),
    ...sortFields,
  }),
  run(params, search) {
    const [value, divisor] = [
      attributeIn(search, params.attribute),
      params.relativeTo === undefined ? () => 1 : attributeIn(search, params.relativeTo),
    ];
    blend(
      search,
      search.candidates.map((candidate) => value(candidate) / divisor(candidate)),
      params,
    );
  },
});

export const sortByAngleTask = defineTask({
  name: 'SortByAngle',
  description: "Scores by the angle from the source's forward, in degrees.",
  schema: z.strictObject(sortFields),
  run: (params, search) => blend(search, search.candidates.map(angleIn(search)), params),
});

export const sortByFormulaTask = defineTask({
  name: 'SortByFormula',
  description: 'Scores by a formula, which can read `distance`.',
  schema: z.strictObject({ formula: formulaSchema, ...sortFields }),
  run: (params, search) => blend(search, search.candidates.map(search.formula(params.formula)), params),
});

const flag = z.boolean().default(false);

const fragmentSchema = z
  .strictObject({
    score: caselessEnum(['Distance', 'Angle', 'Attribute', 'Formula']),
    attribute: reference(ATTRIBUTES).optional(),
    formula: formulaSchema.optional(),
    weight: weightSchema,
    clampMin: z.number().optional(),
    clampMax: z.number().optional(),
    normalize: flag.describe('Scales the least to 0 and the greatest to 1.'),
    reverseNormalize: flag.describe('Scales the least to 1 and the greatest to 0.'),
    postNormalize: flag.describe('The same, after the weight.'),
    reversePostNormalize: flag,
  })
  .refine(({ score, attribute }) => (score === 'Attribute') === (attribute !== undefined), {
    path: ['attribute'],
    message: 'It goes with "score": "Attribute".',
  })
  .refine(({ score, formula }) => (score === 'Formula') === (formula !== undefined), {
    path: ['formula'],
    message: 'It goes with "score": "Formula".',
  })
  .refine(({ clampMin = -Infinity, clampMax = Infinity }) => clampMin <= clampMax, {
    path: ['clampMin'],
    message: 'It cannot be above clampMax.',
  });

function rescale(values: number[], isOn: boolean, isReversed: boolean): number[] {
  if (!isOn && !isReversed) return values;
  const [least, greatest] = [-largest(values.map((value) => -value)), largest(values)];
  return values
    .map((value) => (greatest > least ? (value - least) / (greatest - least) : 0))
    .map((value) => (isReversed ? 1 - value : value));
}

function scoresOf(fragment: z.output<typeof fragmentSchema>, search: Search): number[] {
  const { attribute, formula, weight, clampMin = -Infinity, clampMax = Infinity } = fragment;
  let score: Score =
    fragment.score === 'Angle' ? angleIn(search) : (candidate) => search.distanceTo(candidate);
  if (attribute !== undefined) score = attributeIn(search, attribute);
  if (formula !== undefined) score = search.formula(formula);
  const clamped = search.candidates.map((candidate) =>
    within(Math.max(clampMin, Math.min(clampMax, finite(score(candidate)))), HIGHEST_SCORE),
  );
  const weighed = rescale(clamped, fragment.normalize, fragment.reverseNormalize).map(
    (value) => value * weight,
  );
  return rescale(weighed, fragment.postNormalize, fragment.reversePostNormalize);
}

export const sortByUtilityTask = defineTask({
  name: 'SortByUtility',
  description: 'Scores by a sum of fragments, each clamped, scaled and weighed. The highest comes first.',
  schema: z.strictObject({ fragments: z.array(fragmentSchema).max(64), ...sortFields, ascending: flag }),
  run(params, search) {
    const columns = params.fragments.map((fragment) => scoresOf(fragment, search));
    blend(
      search,
      search.candidates.map((_, index) => columns.reduce((sum, scores) => sum + (scores[index] ?? 0), 0)),
      params,
    );
  },
});
