import { once } from 'node:events';
import { createServer } from 'node:http';
import { Server } from 'socket.io';
import { expect, it, onTestFinished } from 'vitest';
import { toProblem } from '../../src/protocol/problems.js';
import type { Json } from '../support/client.js';
import { sdkFor } from '../support/sdk.js';

it.each([
  ['cut', { name: 'ConnectionError' }],
  ['owner_unreachable', { code: 'owner_unreachable' }],
  ['not_ready', { code: 'not_ready' }],
])('a batch that meets %s, then only not_ready, says whether it can have run', async (first, expected) => {
  const http = createServer();
  const keys: string[] = [];
  const sockets = new Server(http);
  sockets.on('connection', (socket) =>
    socket.on('commands', ({ idempotencyKey }, acknowledge) => {
      const code = keys.push(idempotencyKey) === 1 ? first : 'not_ready';
      if (code === 'cut') socket.conn.close();
      else acknowledge({ ok: false, error: toProblem({ code, detail: code }) });
    }),
  );
  await once(http.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => sockets.close());
  const client = sdkFor({ url: `http://127.0.0.1:${(http.address() as Json).port}` });

  const error = await client.commands('match', [], { retry: { attempts: 3 } }).catch((thrown) => thrown);

  expect(error).toMatchObject(expected);
  expect(new Set(keys)).toEqual(new Set([error.idempotencyKey]));
});
