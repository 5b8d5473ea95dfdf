import { Controller } from '@nestjs/common';
import type * as z from 'zod';
import { getInitStatesRoute, type initStatesQuerySchema } from '../../protocol/worlds/init-states.js';
import { Incoming, Serves } from '../platform/http/decorators.js';
import { InitStateWaits } from './init-state-waits.js';

interface InitStatesCall {
  readonly params: { readonly world: string; readonly actor: string };
  readonly query: z.output<typeof initStatesQuerySchema>;
}

@Controller()
export class InitStatesController {
  constructor(private readonly waits: InitStateWaits) {}

  @Serves(getInitStatesRoute)
  get(@Incoming() { params, query }: InitStatesCall): Promise<object> {
    return this.waits.ask(params.world, params.actor, query);
  }
}
