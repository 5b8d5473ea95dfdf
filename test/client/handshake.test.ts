import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import type { Json } from '../support/client.js';
import { sdkFor } from '../support/sdk.js';
import { until } from '../support/until.js';

const WEBSOCKET_GUID = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';

test('a socket that closes before its greeting is opened again, with no wait for the time limit', async () => {
  const paths: string[] = [];
  const http = createServer().on('upgrade', ({ headers, url = '' }, socket) => {
    paths.push(url);
    const accept = createHash('sha1')
      .update(`${headers['sec-websocket-key']}${WEBSOCKET_GUID}`)
      .digest('base64');
    const head = `Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}`;
    socket
      .on('error', () => undefined)
      .end(`HTTP/1.1 101 Switching Protocols\r\n${head}\r\n\r\n`, () => socket.destroy());
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void http.close());
  const client = sdkFor(
    { url: `http://127.0.0.1:${(http.address() as Json).port}/game/` },
    { timeoutMs: 3_600_000 },
  );

  client.subscribe({ stream: 'control' });

  await until(() => paths.length >= 3);
  expect(client.connection.state).toBe('reconnecting');
  expect(paths[0]).toMatch(/^\/game\/socket.io\/\?/);
});
