import { Controller } from '@nestjs/common';
import type { Page } from '../../protocol/queries.js';
import { worldRoutes as routes } from '../../protocol/worlds/worlds.js';
import type { Call } from '../platform/http/call.js';
import { Incoming, Serves } from '../platform/http/decorators.js';
import { sendJson } from './operation-controller.js';
import { WorldDoor } from './world-door.js';
import { Worlds } from './worlds.js';

type Json = Promise<string | undefined>;

@Controller()
export class WorldsController {
  constructor(
    private readonly worlds: Worlds,
    private readonly door: WorldDoor,
  ) {}

  @Serves(routes.createWorld)
  create(@Incoming() call: Call<typeof routes.createWorld>): Json {
    return sendJson(call.reply, this.door.create(call.body, call));
  }

  @Serves(routes.listWorlds)
  list(@Incoming() call: Call<typeof routes.listWorlds>): Promise<Page<unknown>> {
    return this.worlds.registry?.list(call) ?? this.worlds.list(call.query);
  }

  @Serves(routes.deleteWorld)
  delete(@Incoming() call: Call<typeof routes.deleteWorld>): Json {
    return this.door.delete(call.params.world, call);
  }

  @Serves(routes.reloadWorld)
  reload(@Incoming() call: Call<typeof routes.reloadWorld>): Json {
    return sendJson(call.reply, this.door.reload(call.params.world, call));
  }

  @Serves(routes.runCommands)
  runCommands(@Incoming() call: Call<typeof routes.runCommands>): Json {
    return sendJson(call.reply, this.door.batch(call.params.world, call.body.commands, call));
  }
}
