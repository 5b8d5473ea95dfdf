import * as z from 'zod';
import { defineEffectComponent } from '../effect-component.js';
import { effectQueriesSchema, matchesAny } from '../effect-query.js';

export const immunityComponent = defineEffectComponent({
  name: 'Immunity',
  description: 'Refuses matching effects while this one is in force. Those already there stay.',
  schema: z.strictObject({ queries: effectQueriesSchema }),
  repels: ({ queries }, incoming) => matchesAny(queries, incoming),
});
