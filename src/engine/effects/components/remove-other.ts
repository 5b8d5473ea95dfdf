import * as z from 'zod';
import { removeMatching } from '../effect-commands.js';
import { defineEffectComponent } from '../effect-component.js';
import { effectQueriesSchema } from '../effect-query.js';

export const removeOtherComponent = defineEffectComponent({
  name: 'RemoveOther',
  description: 'Removes matching effects on each application. It spares its own instance.',
  schema: z.strictObject({ queries: effectQueriesSchema }),
  onApplied: ({ queries }, { layers, owner, active }) =>
    void removeMatching(layers, owner, queries, { sparing: active }),
});
