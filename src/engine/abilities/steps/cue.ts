import * as z from 'zod';
import { emitCues } from '../../effects/cues.js';
import { magnitudeSchema } from '../../effects/magnitude.js';
import { reference } from '../../kernel/markers.js';
import { TAGS } from '../../tags/tag-name.js';
import { defineStep, recipientSchema } from '../ability-step.js';

export const cueStep = defineStep({
  name: 'Cue',
  description: "Fires a cue once: at each hit, or on the owner with the ability's target location.",
  schema: z.strictObject({
    tag: reference(TAGS),
    to: recipientSchema,
    magnitude: magnitudeSchema.optional(),
  }),
  run: ({ tag, to, magnitude }, run) =>
    run.forEach(to, ({ actor, location = run.activation.location ?? undefined, normal }) => {
      const { actors, systems } = run.layers;
      const details = {
        source: run.owner,
        magnitude: magnitude === undefined ? undefined : run.evaluate(magnitude, actor),
        place: { location, normal },
      };
      emitCues(actors, systems.ownerFor(actor) ?? actor, [tag], 'Executed', details);
    }),
});
