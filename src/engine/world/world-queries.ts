import * as z from 'zod';
import { ACTOR_CLASSES } from '../actors/actor-classes.js';
import { defineQuery } from '../kernel/command.js';
import { succeed } from '../kernel/result.js';
import { nameSchema } from '../kernel/schemas.js';
import { toSeconds } from '../kernel/time.js';
import { usableDefinitions } from '../players/usable-definitions.js';
import type { WorldLayers } from './layers.js';
import { SNAPSHOT_FORMAT, SNAPSHOT_VERSION } from './snapshot.js';

export const getWorld = defineQuery({
  type: 'getWorld',
  schema: z.strictObject({}),
  run: (layers: WorldLayers) => succeed(layers.describe()),
});

export const getTime = defineQuery({
  type: 'getTime',
  schema: z.strictObject({}),
  run: ({ kernel }: WorldLayers) => succeed({ time: toSeconds(kernel.clock.nowUs) }),
});

/** The features whose definitions can be used here: the active ones, and what they depend on. */
export const listUsableFeatures = defineQuery({
  type: 'listUsableFeatures',
  schema: z.strictObject({}),
  run: ({ kernel }: WorldLayers) => succeed({ items: kernel.header.usableFeatures }),
});

export const getDefinitions = defineQuery({
  type: 'getDefinitions',
  schema: z.strictObject({}),
  run: ({ kernel }: WorldLayers) => succeed(usableDefinitions(kernel)),
});

export const getSnapshot = defineQuery({
  type: 'getSnapshot',
  schema: z.strictObject({}),
  run: ({ kernel }: WorldLayers) =>
    succeed({
      format: SNAPSHOT_FORMAT,
      version: SNAPSHOT_VERSION,
      header: kernel.header,
      records: kernel.records.all(),
    }),
});

/** What a subscriber starts from: the world, and the actors that it follows. */
export const getScene = defineQuery({
  type: 'getScene',
  schema: z.strictObject({ actors: z.array(z.string()).optional(), actorClass: nameSchema.optional() }),
  run(layers: WorldLayers, query) {
    const { kernel, actors } = layers;
    const ids = new Set(query.actors);
    const className =
      query.actorClass && (kernel.content.declaredName(ACTOR_CLASSES, query.actorClass) ?? query.actorClass);
    const followed = (className ? actors.ofClass(className) : [...actors.all()]).filter(
      ({ id }) => ids.size === 0 || ids.has(id),
    );
    return succeed({ world: layers.describe(), actors: followed.map((actor) => actors.describe(actor)) });
  },
});
