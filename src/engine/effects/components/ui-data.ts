import * as z from 'zod';
import { jsonSchema } from '../../kernel/schemas.js';
import { defineEffectComponent } from '../effect-component.js';

export const uiDataComponent = defineEffectComponent({
  name: 'UIData',
  description: "Any data for clients, which read it from the effect's definition.",
  schema: z.strictObject({ data: jsonSchema }),
});
