import * as z from 'zod';
import { commitEffect, refuseEffect } from '../../effects/application.js';
import { prepareEffect, type PreparedEffect } from '../../effects/preparation.js';
import { defineStep, type StepOutcome, type StepType } from '../ability-step.js';
import { cooldownObstacles, costObstacles } from '../activation-checks.js';
import type { Run } from '../run.js';

interface Halves {
  readonly cost: boolean;
  readonly cooldown: boolean;
}

/** Both effects are prepared before either is applied, so that it takes both or neither. */
function commit(run: Run, halves: Halves): StepOutcome {
  const { layers, owner, ability, activation } = run;
  const [obstacle] = [
    ...(halves.cooldown ? cooldownObstacles(layers, owner, ability) : []),
    ...(halves.cost ? costObstacles(layers, { ...activation, owner }, ability) : []),
  ];
  if (obstacle) return { go: 'cancel', reason: `It could not commit: ${obstacle.detail}.` };

  const prepared: PreparedEffect[] = [];
  // The cost goes first, so that it draws the random numbers that it was checked with.
  for (const effect of [halves.cost && ability.cost, halves.cooldown && ability.cooldown]) {
    if (!effect) continue;
    const spec = run.specFor(effect);
    const outcome = prepareEffect(layers, owner, spec);
    if ('reason' in outcome)
      return {
        go: 'cancel',
        reason: `It could not commit: ${refuseEffect(layers, owner, spec, outcome).error.detail}`,
      };
    prepared.push(outcome);
  }
  layers.actors.emit('ability.committed', owner, {
    ability: activation.ability,
    activation: activation.id,
    ...halves,
  });
  for (const each of prepared.toReversed()) commitEffect(layers, each);
}

function commitStep(name: string, description: string, halves: Halves): StepType {
  return defineStep({
    name,
    description,
    schema: z.strictObject({}),
    run: (_params, run) => commit(run, halves),
  });
}

export const commitSteps = [
  commitStep(
    'Commit',
    'Checks cooldown and cost again and applies both. If it cannot, it applies neither and cancels.',
    { cost: true, cooldown: true },
  ),
  commitStep('CommitCost', "Commit's half for the cost.", { cost: true, cooldown: false }),
  commitStep('CommitCooldown', "Commit's half for the cooldown.", { cost: false, cooldown: true }),
];
