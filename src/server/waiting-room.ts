import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { toProblem } from '../protocol/problems.js';
import type { Config } from './platform/config.js';
import { UnreachableError } from './platform/database/postgres.js';
import { refuseListening } from './platform/errors.js';
import type { Log } from './platform/log.js';

const RETRY_MS = 1000;

/** Opens the database. While that is out of reach, the port answers 503. Gives the port that was used, too. */
export async function openWhenReachable<Opened>(
  open: () => Promise<Opened>,
  { host, port }: Config,
  log: Log,
): Promise<{ opened: Opened; port: number }> {
  const room = createServer(({ url }, response) => {
    if (url === '/healthz')
      return void response.setHeader('content-type', 'application/json').end('{"status":"ok"}');
    const problem = toProblem({
      code: 'storage_unavailable',
      detail: 'The server is waiting for its database. Its log has the cause.',
    });
    response
      .writeHead(problem.status, { 'content-type': 'application/problem+json', 'retry-after': '1' })
      .end(JSON.stringify(problem));
  });
  try {
    for (;;) {
      try {
        return { opened: await open(), port };
      } catch (error) {
        if (!(error instanceof UnreachableError)) throw error;
        if (!room.listening) {
          await once(room.listen(port, host), 'listening').catch((cause: unknown) =>
            Promise.reject(refuseListening(host, port, cause)),
          );
          ({ port } = room.address() as AddressInfo);
          log.pino.error({ cause: error.message, port }, 'waiting for the database');
        }
        await sleep(RETRY_MS);
      }
    }
  } finally {
    room.close().closeAllConnections();
  }
}
