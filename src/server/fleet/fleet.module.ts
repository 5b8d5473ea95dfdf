import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { EventsModule } from '../events/events.module.js';
import { FeaturesModule } from '../features/features.module.js';
import { AgentPushes } from './agent-pushes.js';
import { AgentStore } from './agent-store.js';
import { AgentsController } from './agents.controller.js';
import { AgentsGateway } from './agents.gateway.js';
import { Agents } from './agents.js';
import { Desires } from './desires.js';
import { Followers } from './followers.js';
import { Landings } from './landings.js';
import { Presence } from './presence.js';
import { Releases } from './releases.js';
import { RolloutDriver } from './rollouts/rollout-driver.js';
import { RolloutSteps } from './rollouts/rollout-steps.js';
import { RolloutStore } from './rollouts/rollout-store.js';
import { RolloutsController } from './rollouts/rollouts.controller.js';
import { Rollouts } from './rollouts/rollouts.js';

@Module({
  imports: [EventsModule, FeaturesModule, ChangesModule],
  controllers: [AgentsController, RolloutsController],
  providers: [
    Releases,
    Desires,
    AgentStore,
    Presence,
    Agents,
    Followers,
    Landings,
    AgentPushes,
    AgentsGateway,
    RolloutStore,
    RolloutSteps,
    RolloutDriver,
    Rollouts,
  ],
  exports: [Presence, Desires],
})
export class FleetModule {}
