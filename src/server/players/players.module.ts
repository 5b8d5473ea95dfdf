import { Module } from '@nestjs/common';
import { getDefinitionsRoute } from '../../protocol/worlds/players.js';
import { operationController } from '../worlds/operation-controller.js';
import { WorldsModule } from '../worlds/worlds.module.js';
import { PlayerTokens } from './player-tokens.js';
import { PlayersController } from './players.controller.js';
import { Seats } from './seats.js';

@Module({
  imports: [WorldsModule],
  controllers: [PlayersController, operationController({ getDefinitions: getDefinitionsRoute })],
  providers: [Seats, PlayerTokens],
})
export class PlayersModule {}
