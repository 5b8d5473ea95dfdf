import { Module } from '@nestjs/common';
import { EventsModule } from '../events/events.module.js';
import { FeaturesModule } from '../features/features.module.js';
import { PoliciesModule } from '../policies/policies.module.js';
import { BundleFolders } from './bundle-folders.js';
import { BundleRequests } from './bundle-requests.js';
import { BundleStore } from './bundle-store.js';
import { BundlesController } from './bundles.controller.js';
import { Installer } from './installer.js';

@Module({
  imports: [EventsModule, PoliciesModule, FeaturesModule],
  controllers: [BundlesController],
  providers: [BundleFolders, BundleStore, Installer, BundleRequests],
  exports: [BundleFolders],
})
export class BundlesModule {}
