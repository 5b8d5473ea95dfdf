import * as z from 'zod';
import { magnitudeSchema } from '../../effects/magnitude.js';
import { reference } from '../../kernel/markers.js';
import { TAGS } from '../../tags/tag-name.js';
import { defineStep, recipientSchema } from '../ability-step.js';

export const sendEventStep = defineStep({
  name: 'SendEvent',
  description: 'Sends a gameplay event, with the owner as its instigator and the recipient as its target.',
  schema: z.strictObject({
    tag: reference(TAGS),
    to: recipientSchema,
    magnitude: magnitudeSchema.optional(),
  }),
  run: ({ tag, to, magnitude }, run) =>
    run.forEach(to, ({ actor }) => {
      const { systems } = run.layers;
      const owner = systems.ownerFor(actor);
      const value = magnitude === undefined ? undefined : run.evaluate(magnitude, actor);
      if (owner)
        systems.sendEvent(owner, {
          tag,
          instigator: run.owner,
          target: actor,
          magnitude: value,
          sender: run.activation,
        });
    }),
});
