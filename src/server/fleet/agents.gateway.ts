import { Ack, ConnectedSocket, MessageBody, SubscribeMessage, WebSocketGateway } from '@nestjs/websockets';
import { socketMessages } from '../../protocol/streams.js';
import { identify } from '../platform/http/call.js';
import type { Connection } from '../platform/socket/connection.js';
import { SocketMessages } from '../platform/socket/socket-messages.js';
import { AgentPushes } from './agent-pushes.js';
import { Agents } from './agents.js';
import { Desires } from './desires.js';

@WebSocketGateway()
export class AgentsGateway {
  constructor(
    private readonly messages: SocketMessages,
    private readonly agents: Agents,
    private readonly desires: Desires,
    private readonly pushes: AgentPushes,
  ) {}

  @SubscribeMessage('report')
  report(
    @ConnectedSocket() connection: Connection,
    @MessageBody() payload: unknown,
    @Ack() acknowledge: unknown,
  ): Promise<void> {
    return this.messages.handle(
      socketMessages.report,
      { connection, payload, acknowledge },
      async ({ agent, idempotencyKey: key, ...report }, accept) => {
        const { caller } = connection.data;
        const idempotency = key === undefined ? undefined : identify(caller, key, ['report', agent, report]);
        accept(
          this.desires.answerFor(await this.agents.report(agent, report, { caller, idempotency })).desired,
        );
      },
    );
  }

  @SubscribeMessage('follow')
  follow(
    @ConnectedSocket() connection: Connection,
    @MessageBody() payload: unknown,
    @Ack() acknowledge: unknown,
  ): Promise<void> {
    return this.messages.handle(
      socketMessages.follow,
      { connection, payload, acknowledge },
      ({ agent }, accept) => this.pushes.follow(connection, agent, accept),
    );
  }

  @SubscribeMessage('unfollow')
  unfollow(
    @ConnectedSocket() connection: Connection,
    @MessageBody() payload: unknown,
    @Ack() acknowledge: unknown,
  ): Promise<void> {
    return this.messages.handle(
      socketMessages.unfollow,
      { connection, payload, acknowledge },
      ({ agent }, accept) => {
        this.pushes.unfollow(connection, agent);
        accept({});
      },
    );
  }
}
