import { Module } from '@nestjs/common';
import { EventsModule } from '../events/events.module.js';
import { FeaturesModule } from '../features/features.module.js';
import { Arrivals } from './arrivals.js';
import { ChangePlanner } from './change-planner.js';
import { ChangeQueue } from './change-queue.js';
import { ChangeRequests } from './change-requests.js';
import { ChangeStore } from './change-store.js';
import { ChangeWriter } from './change-writer.js';
import { ChangesController } from './changes.controller.js';
import { StateRequests } from './state-requests.js';
import { TargetsController } from './targets.controller.js';

@Module({
  imports: [EventsModule, FeaturesModule],
  controllers: [TargetsController, ChangesController],
  providers: [ChangeStore, ChangeWriter, ChangeQueue, Arrivals, StateRequests, ChangePlanner, ChangeRequests],
  exports: [ChangePlanner, ChangeWriter],
})
export class ChangesModule {}
