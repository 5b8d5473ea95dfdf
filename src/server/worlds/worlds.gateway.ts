import { Ack, ConnectedSocket, MessageBody, SubscribeMessage, WebSocketGateway } from '@nestjs/websockets';
import type { ReplyOf } from '../../protocol/route.js';
import { socketMessages } from '../../protocol/streams.js';
import { worldRoutes } from '../../protocol/worlds/worlds.js';
import { identify } from '../platform/http/call.js';
import type { Connection } from '../platform/socket/connection.js';
import { SocketMessages } from '../platform/socket/socket-messages.js';
import { WorldDoor } from './world-door.js';

const route = worldRoutes.runCommands;

@WebSocketGateway()
export class WorldsGateway {
  constructor(
    private readonly messages: SocketMessages,
    private readonly door: WorldDoor,
  ) {}

  @SubscribeMessage('commands')
  commands(
    @ConnectedSocket() connection: Connection,
    @MessageBody() payload: unknown,
    @Ack() acknowledge: unknown,
  ): Promise<void> {
    return this.messages.handle(
      socketMessages.commands,
      { connection, payload, acknowledge },
      async ({ world, commands, idempotencyKey }, accept) => {
        const { caller } = connection.data;
        // The same request as the route's, so that a client whose socket broke can repeat it over HTTP.
        const request = [route.method, route.path, { world }, { commands }];
        const idempotency =
          idempotencyKey === undefined ? undefined : identify(caller, idempotencyKey, request);
        accept(
          JSON.parse((await this.door.batch(world, commands, { caller, idempotency })) ?? '') as ReplyOf<
            typeof route
          >,
        );
      },
    );
  }

  @SubscribeMessage('time')
  time(
    @ConnectedSocket() connection: Connection,
    @MessageBody() payload: unknown,
    @Ack() acknowledge: unknown,
  ): Promise<void> {
    return this.messages.handle(
      socketMessages.time,
      { connection, payload, acknowledge },
      async ({ world }, accept) => {
        const json = await this.door.read(world, { type: 'getTime' }, connection.data.caller);
        accept(JSON.parse(json ?? '') as { time: number });
      },
    );
  }
}
