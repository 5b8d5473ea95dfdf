import * as z from 'zod';
import { ACTOR_CLASSES, actorLineage } from '../../actors/actor-classes.js';
import type { Actor } from '../../actors/actor.js';
import { formulaSchema } from '../../formulas/formula.js';
import { reference } from '../../kernel/markers.js';
import { foldName } from '../../kernel/names.js';
import { caselessEnum } from '../../kernel/schemas.js';
import { sphereAt } from '../../spatial/body.js';
import { isZero } from '../../spatial/transform.js';
import { lengthOf, normalise, subtract } from '../../spatial/vector.js';
import { matchesQuery, tagQuerySchema } from '../../tags/tag-query.js';
import type { Candidate, Search } from '../search.js';
import { channelSchema, sizeSchema } from '../sizes.js';
import { defineTask } from '../targeting-task.js';

const invertField = { invert: z.boolean().default(false).describe('Keeps those that it would drop.') };

/** `measure` is taken once for each candidate, and `tell` words it for a debug answer. */
export function filterBy<Measure>(
  search: Search,
  invert: boolean,
  rule: {
    measure(candidate: Candidate): Measure;
    passes(measure: Measure): boolean;
    tell(measure: Measure): string;
  },
): void {
  let last: Measure;
  search.keep(
    (candidate) => rule.passes((last = rule.measure(candidate))) !== invert,
    () => `${rule.tell(last)}${invert ? ', and the filter is inverted' : ''}.`,
  );
}

const classesSchema = z.array(reference(ACTOR_CLASSES)).prefault([]);

export const filterActorClassTask = defineTask({
  name: 'FilterActorClass',
  description: 'Keeps actors of any required class and of no ignored one. Subclasses count.',
  schema: z.strictObject({ required: classesSchema, ignored: classesSchema, ...invertField }),
  run: ({ required, ignored, invert }, search) =>
    filterBy(search, invert, {
      measure: ({ actor }) => actorLineage(search.layers.kernel.content, actor.class).names,
      passes: (names) =>
        !ignored.some((name) => names.includes(name)) &&
        (required.length === 0 || required.some((name) => names.includes(name))),
      tell: (names) => `Its class is ${names.join(' < ')}`,
    }),
});

const weightSchema = z.union([z.number().min(0).max(1e6), z.boolean().transform(Number)]).default(0);

export const filterDistanceTask = defineTask({
  name: 'FilterDistance',
  description: 'Keeps actors whose distance from the origin is within bounds, which are inclusive.',
  schema: z.strictObject({
    min: sizeSchema.optional(),
    max: sizeSchema.optional(),
    mask: z
      .strictObject({ x: weightSchema, y: weightSchema, z: weightSchema })
      .refine(
        (mask) => !isZero(mask),
        'A missing part is 0, so no axis counts. To leave out height, give { x: 1, y: 1 }.',
      )
      .prefault({ x: 1, y: 1, z: 1 })
      .describe('How much each axis counts.'),
    ...invertField,
  }),
  run({ mask, invert, ...bounds }, search) {
    const [min, max] = [
      search.sizeOf(bounds.min),
      bounds.max === undefined ? Infinity : search.sizeOf(bounds.max),
    ];
    filterBy(search, invert, {
      measure({ actor }) {
        const apart = subtract(actor.location, search.request.origin);
        return lengthOf({ x: apart.x * mask.x, y: apart.y * mask.y, z: apart.z * mask.z });
      },
      passes: (distance) => distance >= min && distance <= max,
      tell: (distance) => `It is ${distance} cm away`,
    });
  },
});

export const filterTeamTask = defineTask({
  name: 'FilterTeam',
  description: "Keeps actors by their team's attitude to the source's. Either having no team is Neutral.",
  schema: z.strictObject({
    attitudes: z.array(caselessEnum(['Friendly', 'Hostile', 'Neutral'])),
    useInstigator: z
      .boolean()
      .default(false)
      .describe("Compares with the instigator's team, if the request has one."),
    lookAtController: z.boolean().default(true).describe("An actor with no team takes its controller's."),
    ...invertField,
  }),
  run({ attitudes, useInstigator, lookAtController, invert }, search) {
    const { source, instigator } = search.request;
    const teamOf = (actor: Actor): number | null =>
      actor.team ?? (lookAtController ? (search.layers.actors.get(actor.controller)?.team ?? null) : null);
    const own = teamOf(useInstigator ? (instigator ?? source) : source);
    filterBy(search, invert, {
      measure({ actor }): (typeof attitudes)[number] {
        const team = teamOf(actor);
        return own === null || team === null ? 'Neutral' : team === own ? 'Friendly' : 'Hostile';
      },
      passes: (attitude) => attitudes.includes(attitude),
      tell: (attitude) => `It is ${attitude}`,
    });
  },
});

export const filterTagQueryTask = defineTask({
  name: 'FilterTagQuery',
  description: 'Keeps actors whose ability system, or else whose loose tags, match a query.',
  schema: z.strictObject({ query: tagQuerySchema, ...invertField }),
  run: ({ query, invert }, search) =>
    filterBy(search, invert, {
      measure: ({ actor }) => search.layers.tags.seenOn(actor),
      passes: (tags) => matchesQuery(tags, query),
      tell: (tags) => `It holds ${[...new Set(tags)].sort().join(', ') || 'no tags'}`,
    }),
});

export const filterObstacleTask = defineTask({
  name: 'FilterObstacle',
  description:
    'Keeps actors with no blocker between the origin and their location. The source and the instigator never block.',
  schema: z.strictObject({
    radius: sizeSchema.optional().describe('Makes the test a sweep.'),
    channel: channelSchema,
    ...invertField,
  }),
  run(params, search) {
    const { origin, source, instigator } = search.request;
    const [body, channel] = [sphereAt(origin, search.sizeOf(params.radius)), foldName(params.channel)];
    filterBy(search, params.invert, {
      measure({ actor }) {
        const path = subtract(actor.location, origin);
        const skips = (other: Actor): boolean => other === actor || other === source || other === instigator;
        return search.layers.space.trace({
          body,
          direction: normalise(path) ?? search.axes[0],
          length: lengthOf(path),
          channel,
          skips,
        })[0]?.actor;
      },
      passes: (obstacle) => obstacle === undefined,
      tell: (obstacle) => `${obstacle?.id ?? 'Nothing'} is in the way`,
    });
  },
});

export const filterFormulaTask = defineTask({
  name: 'FilterFormula',
  description: 'Keeps actors for which a formula gives anything but 0. It can read `distance`.',
  schema: z.strictObject({ formula: formulaSchema, ...invertField }),
  run: ({ formula, invert }, search) =>
    filterBy(search, invert, {
      measure: search.formula(formula),
      passes: Boolean,
      tell: (value: number) => `${formula} gives ${value}`,
    }),
});

export const limitTask = defineTask({
  name: 'Limit',
  description: 'Keeps the first so many.',
  schema: z.strictObject({ count: sizeSchema }),
  run(params, search) {
    const count = Math.floor(search.sizeOf(params.count));
    search.keep(
      (_candidate, index) => index < count,
      () => `It is not among the first ${count}.`,
    );
  },
});
