/** The steps and effect components that predictable definitions are left with. */
import * as z from 'zod';
import { defineStep, type StepType } from '../abilities/ability-step.js';
import { applyEffectStep } from '../abilities/steps/apply-effect.js';
import { commitSteps } from '../abilities/steps/commit.js';
import { cueStep } from '../abilities/steps/cue.js';
import { endStep, ifStep, repeatStep, setStep } from '../abilities/steps/flow.js';
import { waitTargetDataStep } from '../abilities/steps/targeting.js';
import { WAIT } from '../abilities/steps/waits.js';
import { additionalEffectsComponent } from '../effects/components/additional-effects.js';
import { customCanApplyComponent } from '../effects/components/custom-can-apply.js';
import { immunityComponent } from '../effects/components/immunity.js';
import * as tagComponents from '../effects/components/tag-components.js';
import { targetTagRequirementsComponent } from '../effects/components/target-tag-requirements.js';
import type { EffectComponentType, EffectSite } from '../effects/effect-component.js';
import { HALT, WITNESS } from './predictable.js';

const noFields = z.strictObject({});

/** There is nobody here to select, so all that matters of `targets` is that they were given. */
const takeAimStep: StepType = {
  ...waitTargetDataStep,
  run: (params, run) => waitTargetDataStep.run({ ...params, preset: undefined }, run),
};

export const PREDICTED_STEPS: readonly StepType[] = [
  ...commitSteps,
  applyEffectStep,
  cueStep,
  setStep,
  ifStep,
  repeatStep,
  endStep,
  takeAimStep,
  defineStep({ name: HALT, schema: noFields, run: () => WAIT }),
];

/** `witness` is asked for whoever is recording. Follow-ups were recorded too, so a replay sets none off. */
export function predictedComponents(
  witness: () => ((site: EffectSite) => void) | undefined,
): EffectComponentType[] {
  const requirements = targetTagRequirementsComponent;
  return [
    tagComponents.assetTagsComponent,
    tagComponents.targetTagsComponent,
    tagComponents.blockAbilityTagsComponent,
    immunityComponent,
    customCanApplyComponent,
    { name: WITNESS, schema: noFields, onApplied: (_params, site) => witness()?.(site) },
    {
      ...requirements,
      fateUnder: (params, tags) => requirements.fateUnder?.({ ongoing: params.ongoing }, tags),
    },
    {
      ...additionalEffectsComponent,
      onApplied: (params, site) => witness() && additionalEffectsComponent.onApplied?.(params, site),
      onRemoved: undefined,
    },
  ];
}
