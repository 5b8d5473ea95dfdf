import * as z from 'zod';
import { ACTOR_CLASSES } from '../actors/actor-classes.js';
import { reference } from '../kernel/markers.js';
import { jsonSchema, namedRecord, nameSchema } from '../kernel/schemas.js';
import { defineAction, sideFields, waitForField } from './action-type.js';

const entrySchema = z.strictObject({
  widget: nameSchema.describe('Whatever names it for the client.'),
  slot: nameSchema.nullable().default(null).describe('Where it goes.'),
  properties: namedRecord(jsonSchema).prefault({}),
  ...sideFields,
});

export const addWidgetsAction = defineAction({
  name: 'AddWidgets',
  description: "Lists widgets in the `widgets` of a class's receivers, for clients to show.",
  schema: z.strictObject({
    actorClass: reference(ACTOR_CLASSES).prefault('HUD'),
    widgets: z.array(entrySchema),
    ...waitForField,
    ...sideFields,
  }),
  inWorld: {
    parts: ({ actorClass, widgets, waitFor }) =>
      widgets.map(({ client, server, ...fields }) => ({ actorClass, waitFor, fields, client, server })),
    apply: (entry, { entries }) => entries.addToActors('widgets', entry),
  },
});
