import { Module } from '@nestjs/common';
import { abilityRoutes } from '../../protocol/worlds/abilities.js';
import { abilitySystemRoutes } from '../../protocol/worlds/ability-systems.js';
import { operationController } from '../worlds/operation-controller.js';
import { WorldsModule } from '../worlds/worlds.module.js';

@Module({
  imports: [WorldsModule],
  controllers: [operationController({ ...abilitySystemRoutes, ...abilityRoutes })],
})
export class AbilitiesModule {}
