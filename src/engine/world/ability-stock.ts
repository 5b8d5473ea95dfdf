/** The stock effect components and ability steps. A new one is one line here. */
import { abilitiesComponent, cancelAbilityTagsComponent } from '../abilities/ability-components.js';
import { applyEffectStep } from '../abilities/steps/apply-effect.js';
import { commitSteps } from '../abilities/steps/commit.js';
import { cueStep } from '../abilities/steps/cue.js';
import { destroyActorStep } from '../abilities/steps/destroy-actor.js';
import { endStep, ifStep, raceStep, repeatStep, setStep } from '../abilities/steps/flow.js';
import { waitConfirmStep, waitInputPressStep, waitInputReleaseStep } from '../abilities/steps/input-waits.js';
import { removeEffectsStep } from '../abilities/steps/remove-effects.js';
import { sendEventStep } from '../abilities/steps/send-event.js';
import { spawnActorStep } from '../abilities/steps/spawn-actor.js';
import { pushTargetOverrideStep, targetStep, waitTargetDataStep } from '../abilities/steps/targeting.js';
import * as waits from '../abilities/steps/waits.js';
import { additionalEffectsComponent } from '../effects/components/additional-effects.js';
import { chanceToApplyComponent } from '../effects/components/chance-to-apply.js';
import { customCanApplyComponent } from '../effects/components/custom-can-apply.js';
import { immunityComponent } from '../effects/components/immunity.js';
import { removeOtherComponent } from '../effects/components/remove-other.js';
import {
  assetTagsComponent,
  blockAbilityTagsComponent,
  targetTagsComponent,
} from '../effects/components/tag-components.js';
import { targetTagRequirementsComponent } from '../effects/components/target-tag-requirements.js';
import { uiDataComponent } from '../effects/components/ui-data.js';

export const STOCK_EFFECT_COMPONENTS = [
  assetTagsComponent,
  targetTagsComponent,
  blockAbilityTagsComponent,
  cancelAbilityTagsComponent,
  targetTagRequirementsComponent,
  immunityComponent,
  removeOtherComponent,
  additionalEffectsComponent,
  abilitiesComponent,
  chanceToApplyComponent,
  customCanApplyComponent,
  uiDataComponent,
];

export const STOCK_STEPS = [
  ...commitSteps,
  applyEffectStep,
  removeEffectsStep,
  cueStep,
  sendEventStep,
  spawnActorStep,
  destroyActorStep,
  setStep,
  ifStep,
  repeatStep,
  raceStep,
  endStep,
  waits.waitDelayStep,
  waits.waitGameplayEventStep,
  waits.waitTagStep,
  waits.waitAttributeStep,
  waits.waitEffectRemovedStep,
  waitInputPressStep,
  waitInputReleaseStep,
  waitConfirmStep,
  targetStep,
  waitTargetDataStep,
  pushTargetOverrideStep,
];
