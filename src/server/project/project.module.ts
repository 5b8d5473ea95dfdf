import { Module } from '@nestjs/common';
import { BundlesModule } from '../bundles/bundles.module.js';
import { EventsModule } from '../events/events.module.js';
import { FeaturesModule } from '../features/features.module.js';
import { ProjectWatcher } from './project-watcher.js';
import { ProjectController } from './project.controller.js';
import { Rescanner } from './rescanner.js';

@Module({
  imports: [EventsModule, FeaturesModule, BundlesModule],
  controllers: [ProjectController],
  providers: [Rescanner, ProjectWatcher],
  exports: [Rescanner],
})
export class ProjectModule {}
