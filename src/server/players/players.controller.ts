import { Controller } from '@nestjs/common';
import type { ReplyOf } from '../../protocol/route.js';
import { playerRoutes as routes } from '../../protocol/worlds/players.js';
import type { Call } from '../platform/http/call.js';
import { Incoming, Serves } from '../platform/http/decorators.js';
import { PlayerTokens } from './player-tokens.js';

@Controller()
export class PlayersController {
  constructor(private readonly tokens: PlayerTokens) {}

  @Serves(routes.addPlayer)
  add(@Incoming() call: Call<typeof routes.addPlayer>): Promise<ReplyOf<typeof routes.addPlayer>> {
    return this.tokens.join(call.params.world, call.body, call);
  }

  @Serves(routes.createPlayerToken)
  createToken(
    @Incoming() call: Call<typeof routes.createPlayerToken>,
  ): Promise<ReplyOf<typeof routes.createPlayerToken>> {
    return this.tokens.create(call.params.world, call.params.actor, call.body.ttlSeconds, call);
  }
}
