import { Module } from '@nestjs/common';
import { componentRoutes } from '../../protocol/worlds/components.js';
import { initStateRoutes } from '../../protocol/worlds/init-states.js';
import { operationController } from '../worlds/operation-controller.js';
import { WorldsModule } from '../worlds/worlds.module.js';
import { InitStateWaits } from './init-state-waits.js';
import { InitStatesController } from './init-states.controller.js';

@Module({
  imports: [WorldsModule],
  controllers: [InitStatesController, operationController({ ...componentRoutes, ...initStateRoutes })],
  providers: [InitStateWaits],
})
export class ComponentsModule {}
