import { Module } from '@nestjs/common';
import { EventsModule } from '../events/events.module.js';
import { PolicyStore } from './policy-store.js';
import { PolicyController } from './policy.controller.js';

@Module({
  imports: [EventsModule],
  controllers: [PolicyController],
  providers: [PolicyStore],
  exports: [PolicyStore],
})
export class PoliciesModule {}
