import {
  Ack,
  ConnectedSocket,
  MessageBody,
  SubscribeMessage,
  WebSocketGateway,
  type OnGatewayDisconnect,
} from '@nestjs/websockets';
import { socketMessages } from '../../protocol/streams.js';
import type { Connection } from '../platform/socket/connection.js';
import { SocketMessages } from '../platform/socket/socket-messages.js';
import { Subscriptions } from './subscriptions.js';

@WebSocketGateway()
export class EventsGateway implements OnGatewayDisconnect<Connection> {
  constructor(
    private readonly messages: SocketMessages,
    private readonly subscriptions: Subscriptions,
  ) {}

  @SubscribeMessage('subscribe')
  subscribe(
    @ConnectedSocket() connection: Connection,
    @MessageBody() payload: unknown,
    @Ack() acknowledge: unknown,
  ): Promise<void> {
    return this.messages.handle(
      socketMessages.subscribe,
      { connection, payload, acknowledge },
      (subscription, accept) => this.subscriptions.subscribe(connection, subscription, accept),
    );
  }

  @SubscribeMessage('unsubscribe')
  unsubscribe(
    @ConnectedSocket() connection: Connection,
    @MessageBody() payload: unknown,
    @Ack() acknowledge: unknown,
  ): Promise<void> {
    return this.messages.handle(
      socketMessages.unsubscribe,
      { connection, payload, acknowledge },
      async ({ stream }, accept) => {
        await this.subscriptions.unsubscribe(connection, stream);
        accept({});
      },
    );
  }

  handleDisconnect(connection: Connection): void {
    this.subscriptions.forget(connection);
  }
}
