import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { EventsModule } from '../events/events.module.js';
import { FeaturesModule } from '../features/features.module.js';
import { Firings } from './firings.js';
import { ScheduleStore } from './schedule-store.js';
import { Scheduler } from './scheduler.js';
import { SchedulesController } from './schedules.controller.js';
import { Schedules } from './schedules.js';

@Module({
  imports: [EventsModule, FeaturesModule, ChangesModule],
  controllers: [SchedulesController],
  providers: [ScheduleStore, Firings, Scheduler, Schedules],
})
export class SchedulesModule {}
