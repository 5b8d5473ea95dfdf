import { Module, type DynamicModule } from '@nestjs/common';
import type { EntitySchema } from 'typeorm';
import { AbilitiesModule } from './abilities/abilities.module.js';
import { bundleEntity } from './bundles/bundle-store.js';
import { BundlesModule } from './bundles/bundles.module.js';
import { changeEntity, changeFeatureEntity } from './changes/change-store.js';
import { ChangesModule } from './changes/changes.module.js';
import { ClusterModule } from './cluster/cluster.module.js';
import { positionEntity } from './cluster/features/machine-mirror.js';
import { factEntity } from './cluster/membership/facts.js';
import { processEntity } from './cluster/membership/roster.js';
import { placementEntity } from './cluster/worlds/placements.js';
import { ComponentsModule } from './components/components.module.js';
import { controlEpochEntity, controlEventEntity } from './events/control-store.js';
import { killSwitchEntity } from './features/kill-switch-store.js';
import { pauserEntity } from './features/pauser-entity.js';
import { targetEntity } from './features/target-store.js';
import { agentEntity } from './fleet/agent-store.js';
import { FleetModule } from './fleet/fleet.module.js';
import { releaseEntity } from './fleet/releases.js';
import { rolloutEntity } from './fleet/rollouts/rollout-store.js';
import { OfrepModule } from './ofrep/ofrep.module.js';
import { keyEntity } from './platform/auth/key-store.js';
import { receiptEntity } from './platform/database/receipts.js';
import { PlatformModule, type Foundations } from './platform/platform.module.js';
import { PlayersModule } from './players/players.module.js';
import { policyEntity } from './policies/policy-store.js';
import { ProjectModule } from './project/project.module.js';
import { scheduleEntity } from './schedules/schedule-store.js';
import { SchedulesModule } from './schedules/schedules.module.js';
import { TargetingModule } from './targeting/targeting.module.js';
import { recordingEntity, recordingPartEntity } from './worlds/recordings/recording-store.js';
import { worldEntity, worldRecordEntity } from './worlds/world-store.js';
import { WorldsModule } from './worlds/worlds.module.js';

export const ENTITIES: EntitySchema[] = [
  keyEntity,
  receiptEntity,
  controlEpochEntity,
  controlEventEntity,
  policyEntity,
  targetEntity,
  pauserEntity,
  bundleEntity,
  killSwitchEntity,
  changeEntity,
  changeFeatureEntity,
  worldEntity,
  worldRecordEntity,
  releaseEntity,
  agentEntity,
  rolloutEntity,
  scheduleEntity,
  recordingEntity,
  recordingPartEntity,
  factEntity,
  processEntity,
  positionEntity,
  placementEntity,
];

@Module({})
export class AppModule {
  static on(foundations: Foundations): DynamicModule {
    return {
      module: AppModule,
      imports: [
        PlatformModule.on(foundations),
        ChangesModule,
        BundlesModule,
        ProjectModule,
        WorldsModule,
        ComponentsModule,
        AbilitiesModule,
        TargetingModule,
        FleetModule,
        SchedulesModule,
        OfrepModule,
        PlayersModule,
        ClusterModule.on(foundations.database),
      ],
    };
  }
}
