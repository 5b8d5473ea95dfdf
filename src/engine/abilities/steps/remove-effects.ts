import * as z from 'zod';
import { removeMatching } from '../../effects/effect-commands.js';
import { effectQueriesSchema } from '../../effects/effect-query.js';
import { stacksSchema } from '../../effects/effect-spec.js';
import { defineStep, recipientSchema } from '../ability-step.js';

export const removeEffectsStep = defineStep({
  name: 'RemoveEffects',
  description: 'Removes the lasting effects that match.',
  schema: z.strictObject({
    queries: effectQueriesSchema,
    to: recipientSchema,
    stacks: stacksSchema.optional().describe('All of them by default.'),
  }),
  run: ({ queries, to, stacks }, run) =>
    run.forEach(to, ({ actor }) => {
      const owner = run.layers.systems.ownerFor(actor);
      if (owner) removeMatching(run.layers, owner, queries, { stacks });
    }),
});
