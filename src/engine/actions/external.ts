import * as z from 'zod';
import { namedRecord } from '../kernel/schemas.js';
import { defineAction } from './action-type.js';

export const externalAction = defineAction({
  name: 'External',
  description: 'An action that only Unreal can run. It does nothing here, and is passed on as written.',
  schema: z.strictObject({
    class: z.string().min(1).max(1024).describe("The action's class in Unreal."),
    properties: namedRecord(z.unknown()).prefault({}).describe("The action's properties: any data."),
  }),
});
