import { Module } from '@nestjs/common';
import { targetingRoutes } from '../../protocol/worlds/targeting.js';
import { operationController } from '../worlds/operation-controller.js';
import { WorldsModule } from '../worlds/worlds.module.js';

@Module({ imports: [WorldsModule], controllers: [operationController(targetingRoutes)] })
export class TargetingModule {}
