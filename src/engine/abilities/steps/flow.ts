/** The steps that decide which others run. */
import * as z from 'zod';
import { magnitudeSchema } from '../../effects/magnitude.js';
import { formulaSchema } from '../../formulas/formula.js';
import { defineStep, stepListSchema, type StepOutcome } from '../ability-step.js';

export const variableSchema = z
  .string()
  .regex(/^[A-Za-z_]\w{0,63}$/, 'A variable is a word of letters, digits and _.');

export function cancelUnusable(what: string): StepOutcome {
  return {
    go: 'cancel',
    reason: `${what} is not a finite number, or needs a set-by-caller value that was not given.`,
  };
}

export const setStep = defineStep({
  name: 'Set',
  description: 'Sets a variable, which later formulas read as `vars.<variable>`.',
  schema: z.strictObject({ variable: variableSchema, formula: formulaSchema }),
  run({ variable, formula }, run) {
    const value = run.evaluate({ formula });
    return value === undefined ? cancelUnusable(formula) : run.setVariable(variable, value);
  },
});

export const ifStep = defineStep({
  name: 'If',
  description: 'Runs `steps` when the formula gives anything but 0, and otherwise `else`.',
  schema: z.strictObject({
    formula: formulaSchema,
    steps: stepListSchema.prefault([]),
    else: stepListSchema.prefault([]),
  }),
  blocksOf: (params) => [params.steps, params.else],
  run({ formula }, run) {
    const value = run.evaluate({ formula });
    return value === undefined ? cancelUnusable(formula) : { go: 'enter', block: value ? 0 : 1, times: 1 };
  },
});

export const repeatStep = defineStep({
  name: 'Repeat',
  description: 'Runs steps a number of times.',
  schema: z.strictObject({
    count: magnitudeSchema
      .optional()
      .describe('Worked out once, and rounded down. Left out, it goes on until the ability ends.'),
    steps: stepListSchema,
  }),
  blocksOf: ({ steps }) => [steps],
  run({ count = Number.MAX_SAFE_INTEGER }, run) {
    const times = run.evaluate(count);
    if (times === undefined) return cancelUnusable("Repeat's count");
    return times < 1 ? undefined : { go: 'enter', block: 0, times: Math.floor(times) };
  },
});

export const raceStep = defineStep({
  name: 'Race',
  description:
    'Each branch opens with a wait. The first to be over has its other steps run, and the rest are dropped.',
  schema: z.strictObject({ branches: z.array(stepListSchema.min(1)).min(1) }),
  check: ({ branches }) =>
    branches.flatMap(([opener], index) =>
      opener && ['If', 'Repeat', 'Race'].includes(opener.type)
        ? [
            {
              severity: 'error',
              code: 'invalid_value',
              message: 'A branch opens with a wait.',
              path: ['branches', index, 0],
            } as const,
          ]
        : [],
    ),
  blocksOf: ({ branches }) => branches,
  run: () => ({ go: 'race' }),
});

export const endStep = defineStep({
  name: 'End',
  description: 'Ends the ability here.',
  schema: z.strictObject({ cancelled: z.boolean().default(false) }),
  run: ({ cancelled }) => (cancelled ? { go: 'cancel', reason: 'An End step cancelled it.' } : { go: 'end' }),
});
