import { defineEffectComponent } from '../effect-component.js';
import { vetoMissing } from '../execution.js';
import { conditionSchema, evaluate } from '../magnitude.js';

export const customCanApplyComponent = defineEffectComponent({
  name: 'CustomCanApply',
  description: 'Refuses the effect when a `formula`, or a `custom` magnitude, gives 0.',
  schema: conditionSchema,
  veto(condition, evaluation) {
    const holds = Boolean(evaluate(condition, evaluation));
    const why = `${'formula' in condition ? condition.formula : condition.custom.type} does not hold`;
    return vetoMissing(evaluation) ?? (holds ? undefined : { reason: 'Custom', why });
  },
});
