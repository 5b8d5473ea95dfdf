import * as z from 'zod';
import { ACTOR_CLASSES } from '../actors/actor-classes.js';
import { reference } from '../kernel/markers.js';
import { namedRecord, nameSchema } from '../kernel/schemas.js';
import { TAGS } from '../tags/tag-name.js';
import { defineAction, sideFields, waitForField } from './action-type.js';

const entrySchema = z.strictObject({
  mapping: nameSchema.describe('The name of an input mapping context.'),
  priority: z.number().default(0),
  keys: namedRecord(reference(TAGS)).prefault({}).describe('The input tag that each key sends.'),
  ...sideFields,
});

export const addInputMappingsAction = defineAction({
  name: 'AddInputMappings',
  description: "Lists input mappings in the `inputMappings` of a class's receivers, for clients to bind.",
  schema: z.strictObject({
    actorClass: reference(ACTOR_CLASSES).prefault('PlayerController'),
    mappings: z.array(entrySchema),
    ...waitForField,
    ...sideFields,
  }),
  inWorld: {
    parts: ({ actorClass, mappings, waitFor }) =>
      mappings.map(({ client, server, ...fields }) => ({ actorClass, waitFor, fields, client, server })),
    apply: (entry, { entries }) => entries.addToActors('inputMappings', entry),
  },
});
