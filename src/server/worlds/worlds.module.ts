import { Module } from '@nestjs/common';
import { actorRoutes } from '../../protocol/worlds/actors.js';
import { worldStateRoutes } from '../../protocol/worlds/world-state.js';
import { EventsModule } from '../events/events.module.js';
import { FeaturesModule } from '../features/features.module.js';
import { PoliciesModule } from '../policies/policies.module.js';
import { Departures } from './departures.js';
import { HoldKeeper } from './hold-keeper.js';
import { operationController } from './operation-controller.js';
import { RecordingStore } from './recordings/recording-store.js';
import { RecordingsController } from './recordings/recordings.controller.js';
import { Recordings } from './recordings/recordings.js';
import { Situations } from './situations.js';
import { Standings } from './standings.js';
import { WorkerPool } from './threads/worker-pool.js';
import { WorldDoor } from './world-door.js';
import { WorldHistories } from './world-histories.js';
import { RunServices } from './world-run.js';
import { WorldStore } from './world-store.js';
import { WorldStreams } from './world-streams.js';
import { WorldsController } from './worlds.controller.js';
import { WorldsGateway } from './worlds.gateway.js';
import { Worlds } from './worlds.js';

@Module({
  imports: [EventsModule, PoliciesModule, FeaturesModule],
  controllers: [
    WorldsController,
    RecordingsController,
    operationController({ ...worldStateRoutes, ...actorRoutes }),
  ],
  providers: [
    Departures,
    Standings,
    Situations,
    HoldKeeper,
    WorkerPool,
    WorldStore,
    WorldHistories,
    RecordingStore,
    Recordings,
    RunServices,
    Worlds,
    WorldDoor,
    WorldStreams,
    WorldsGateway,
  ],
  exports: [Departures, Worlds, WorldDoor, WorkerPool, WorldStore, HoldKeeper, Standings, Recordings],
})
export class WorldsModule {}
