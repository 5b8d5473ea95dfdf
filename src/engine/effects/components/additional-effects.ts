import * as z from 'zod';
import { applyFollowUps } from '../application.js';
import { defineEffectComponent } from '../effect-component.js';
import { effectListSchema } from '../effect-definition.js';

export const additionalEffectsComponent = defineEffectComponent({
  name: 'AdditionalEffects',
  description: 'Applies other effects to the target, with the same source and level.',
  schema: z.strictObject({
    onApplication: effectListSchema,
    onComplete: effectListSchema.describe('However a lasting effect ends.'),
    onCompleteNormal: effectListSchema.describe('When its time runs out.'),
    onCompletePrematurely: effectListSchema.describe('When it is removed before that.'),
  }),
  onApplied: ({ onApplication }, { layers, owner, spec }) =>
    applyFollowUps(layers, owner, spec, onApplication),
  onRemoved({ onComplete, onCompleteNormal, onCompletePrematurely }, { layers, owner, spec }, hasExpired) {
    applyFollowUps(layers, owner, spec, [
      ...(hasExpired ? onCompleteNormal : onCompletePrematurely),
      ...onComplete,
    ]);
  },
});
