/** The waits on a player. */
import * as z from 'zod';
import { toSeconds } from '../../kernel/time.js';
import { defineStep, playerTimeoutFields } from '../ability-step.js';
import type { Run } from '../run.js';
import { variableSchema } from './flow.js';
import { WAIT } from './waits.js';

export const waitInputPressStep = defineStep({
  name: 'WaitInputPress',
  description: 'Waits for the next Press of the input that the ability was granted with.',
  schema: z.strictObject(playerTimeoutFields),
  run: () => WAIT,
  hears: (_params, signal) => signal.kind === 'input' && signal.action === 'Press',
});

function noteTimeHeld(variable: string, run: Run): void {
  const { pressedAtUs, releasedAtUs } = run.activation;
  run.setVariable(variable, toSeconds((releasedAtUs ?? pressedAtUs) - pressedAtUs));
}

export const waitInputReleaseStep = defineStep({
  name: 'WaitInputRelease',
  description: 'Waits for the Release of that input, unless it has already come.',
  schema: z.strictObject({
    variable: variableSchema
      .default('timeHeld')
      .describe('Gets the seconds since the last Press, or since the activation.'),
    ...playerTimeoutFields,
  }),
  run: ({ variable }, run) => (run.activation.releasedAtUs === null ? WAIT : noteTimeHeld(variable, run)),
  hears: (_params, signal) => signal.kind === 'input' && signal.action === 'Release',
  onHeard: ({ variable }, _signal, run) => noteTimeHeld(variable, run),
});

export const waitConfirmStep = defineStep({
  name: 'WaitConfirm',
  description: 'Waits for a Confirm input. A Cancel input cancels the ability.',
  schema: z.strictObject(playerTimeoutFields),
  isDeclinable: true,
  run: () => WAIT,
  hears: (_params, signal) => signal.kind === 'input' && signal.action === 'Confirm',
});
