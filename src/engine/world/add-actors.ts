import * as z from 'zod';
import { defineAction, sideFields } from '../actions/action-type.js';
import { ACTOR_CLASSES } from '../actors/actor-classes.js';
import { ATTRIBUTES } from '../formulas/formula-scope.js';
import { reference, referenceRecord } from '../kernel/markers.js';
import { TAGS } from '../tags/tag-name.js';
import { spawnActor } from './actor-definitions.js';

const entrySchema = spawnActor.schema.extend({
  class: reference(ACTOR_CLASSES),
  tags: z.array(reference(TAGS)).optional(),
  attributes: referenceRecord(ATTRIBUTES, z.number()).optional(),
  ...sideFields,
});

export const addActorsAction = defineAction({
  name: 'AddActors',
  description: 'Places actors in the world. Each takes the fields of a spawn.',
  schema: z.strictObject({ actors: z.array(entrySchema), ...sideFields }),
  inWorld: {
    parts: ({ actors }) => actors,
    apply: (fields, { actors }) => actors.spawn(fields),
    claimOf: ({ id }) => (id === undefined ? undefined : `actor ${id}`),
  },
});
