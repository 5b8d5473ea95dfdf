import { Module } from '@nestjs/common';
import { EventsModule } from '../events/events.module.js';
import { PoliciesModule } from '../policies/policies.module.js';
import { ActionLists } from './action-lists.js';
import { Ceilings } from './ceilings.js';
import { FeatureCatalog } from './feature-catalog.js';
import { FeatureReplies } from './feature-replies.js';
import { FeatureRunner } from './feature-runner.js';
import { FeatureSteering } from './feature-steering.js';
import { FeatureViews } from './feature-views.js';
import { FeatureWork } from './feature-work.js';
import { FeaturesController } from './features.controller.js';
import { Hooks } from './hooks.js';
import { KillSignals } from './kill-signals.js';
import { KillSwitchController } from './kill-switch.controller.js';
import { KillSwitchStore } from './kill-switch-store.js';
import { KillSwitches } from './kill-switches.js';
import { Pausers } from './pausers.js';
import { TargetStore } from './target-store.js';
import { WorldHolds } from './world-holds.js';

const shared = [
  FeatureCatalog,
  ActionLists,
  TargetStore,
  WorldHolds,
  Pausers,
  KillSignals,
  Ceilings,
  FeatureRunner,
  FeatureSteering,
  FeatureViews,
  FeatureReplies,
  Hooks,
  FeatureWork,
];

@Module({
  imports: [EventsModule, PoliciesModule],
  controllers: [KillSwitchController, FeaturesController],
  providers: [KillSwitchStore, KillSwitches, ...shared],
  exports: shared,
})
export class FeaturesModule {}
