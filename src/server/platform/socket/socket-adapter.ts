import type { INestApplication } from '@nestjs/common';
import { IoAdapter } from '@nestjs/platform-socket.io';
import type { Server, ServerOptions } from 'socket.io';
import type { Refusal } from '../../../engine/kernel/result.js';
import { toProblem } from '../../../protocol/problems.js';
import { Access } from '../auth/access.js';
import { Config } from '../config.js';
import { refusal, type RefusalError } from '../errors.js';
import { closeWithProblem } from '../http/problem.filter.js';
import { flagOf, type Limits } from '../limits.js';
import { Log } from '../log.js';
import { Peers } from '../peers.js';
import { cutOff, type Connection } from './connection.js';
import { SocketMessages } from './socket-messages.js';

async function shakeHands(connection: Connection, access: Access, peers: Peers): Promise<void> {
  await peers.catchUp();
  const { headers, auth } = connection.handshake;
  // The last key may have been deleted since the transport was let in.
  const foreign = access.refuseForeign(headers);
  if (foreign) throw foreign;
  const caller = (connection.data.caller = access.authenticate(headers, auth.token));
  if (!caller.player) return;
  await caller.player.confirmPresence();
  await peers.introduce(connection);
  caller.requireValid();
  caller.player.allowance.spend(1);
  const { conn } = connection;
  if (conn.readyState !== 'closed') caller.player.allowance.connect((release) => conn.once('close', release));
}

/** Before the handshake, so that connections which never show a key count too. */
function refuseCrowd(sockets: number, { maxSockets }: Limits): RefusalError | undefined {
  if (sockets < maxSockets) return undefined;
  return refusal(
    'rate_limited',
    `The server has its limit of ${maxSockets} sockets (${flagOf('maxSockets')}). Try again later.`,
  );
}

/** Applies the server's limits and access rules to Socket.IO. Nest's guards do not run on a handshake. */
export class SocketAdapter extends IoAdapter {
  constructor(private readonly app: INestApplication) {
    super(app);
  }

  override createIOServer(port: number, options?: ServerOptions): Server {
    const [config, access, log, messages, peers] = [
      this.app.get(Config),
      this.app.get(Access),
      this.app.get(Log),
      this.app.get(SocketMessages),
      this.app.get(Peers),
    ];
    const ours: Partial<ServerOptions> = {
      serveClient: false,
      maxHttpBufferSize: config.limits.maxBodyBytes,
      cors: { origin: [...config.corsOrigins] },
      allowRequest: (request, answer) => {
        const decide = (refused: Refusal | undefined): void => {
          // Engine.IO would answer a refused upgrade with 400.
          if (refused && request.headers.upgrade) closeWithProblem(request.socket, refused);
          else answer(refused?.detail, !refused);
        };
        const check = (): void =>
          decide(
            (access.refuseForeign(request.headers) ?? refuseCrowd(server.engine.clientsCount, config.limits))
              ?.refusal,
          );
        // Here too, since a client tries a refused transport again by itself, and a refused handshake never.
        const catchingUp = peers.catchUp();
        if (catchingUp) catchingUp.then(check, (error: unknown) => decide(log.explain(error)));
        else check();
      },
    };
    const server = super.createIOServer(port, { ...options, ...ours } as ServerOptions) as Server;

    peers.lostTouch.listen(() => server.sockets.sockets.forEach(({ conn }) => conn.close()));
    server.use((connection: Connection, next) => {
      shakeHands(connection, access, peers).then(
        () => next(),
        (error: unknown) => {
          const problem = toProblem(log.explain(error));
          next(Object.assign(new Error(problem.detail), { data: problem }));
        },
      );
    });
    server.on('connection', (connection: Connection) => {
      const stopListening = connection.data.caller.revoked.listen(() => {
        // The first call tells the client not to reconnect; the second frees what it has not read.
        connection.disconnect();
        cutOff(connection);
      });
      connection.on('disconnect', stopListening);
      messages.answerUnknown(connection);
    });
    return server;
  }
}
