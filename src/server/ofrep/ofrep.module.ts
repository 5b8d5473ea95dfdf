import { Module } from '@nestjs/common';
import { FeaturesModule } from '../features/features.module.js';
import { FleetModule } from '../fleet/fleet.module.js';
import { Evaluator } from './evaluator.js';
import { OfrepController } from './ofrep.controller.js';

@Module({ imports: [FeaturesModule, FleetModule], controllers: [OfrepController], providers: [Evaluator] })
export class OfrepModule {}
