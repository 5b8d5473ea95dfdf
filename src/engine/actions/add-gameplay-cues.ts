import * as z from 'zod';
import { reference } from '../kernel/markers.js';
import { succeed } from '../kernel/result.js';
import { jsonSchema, namedRecord, nameSchema } from '../kernel/schemas.js';
import { TAGS } from '../tags/tag-name.js';
import { defineAction, sideFields } from './action-type.js';

const entrySchema = z.strictObject({
  tag: reference(TAGS).describe('The cue that it handles, and its children.'),
  notify: nameSchema.describe('Whatever names the sound or sight for the client.'),
  properties: namedRecord(jsonSchema).prefault({}),
  ...sideFields,
});

export const addGameplayCuesAction = defineAction({
  name: 'AddGameplayCues',
  description: "Lists cue handlers in the world's `gameplayCues`, for clients to play.",
  schema: z.strictObject({ cues: z.array(entrySchema), ...sideFields }),
  inWorld: {
    parts: ({ cues }) => cues,
    apply: ({ tag, notify, properties }, { entries }) =>
      succeed(entries.addToWorld('gameplayCues', { tag, notify, properties })),
  },
});
