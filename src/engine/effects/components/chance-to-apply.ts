import * as z from 'zod';
import { errorOf } from '../../kernel/findings.js';
import { defineEffectComponent } from '../effect-component.js';
import { vetoMissing } from '../execution.js';
import { evaluate, magnitudeSchema } from '../magnitude.js';

export const chanceToApplyComponent = defineEffectComponent({
  name: 'ChanceToApply',
  description: "Refuses the effect unless a draw from the world's generator succeeds.",
  schema: z.strictObject({ chance: magnitudeSchema.describe('From 0 to 1.') }),
  check: ({ chance }) =>
    typeof chance === 'number' && (chance < 0 || chance > 1)
      ? [{ ...errorOf('invalid_value', 'A chance is from 0 to 1: 25% is 0.25.'), path: ['chance'] }]
      : [],
  veto({ chance }, evaluation) {
    const odds = evaluate(chance, evaluation);
    return (
      vetoMissing(evaluation) ??
      (evaluation.random() < odds
        ? undefined
        : { reason: 'Chance', why: `its chance of ${odds} did not come up` })
    );
  },
});
