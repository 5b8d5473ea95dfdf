// HTTP callers for a load. Node's own client costs more than an empty route, and would hide the server.
import { once } from 'node:events';
import { connect } from 'node:net';

/** One kept-alive connection, with one request on it at a time. */
export async function openConnection(url) {
  const { hostname, port, host } = new URL(url);
  const socket = connect({ host: hostname, port: Number(port), noDelay: true }).setEncoding('latin1');
  await once(socket, 'connect');
  let [received, waiting] = ['', undefined];
  socket.on('data', (chunk) => {
    received += chunk;
    const bodyStart = received.indexOf('\r\n\r\n') + 4;
    if (bodyStart < 4) return;
    if (received.length < bodyStart + Number(/content-length: (\d+)/i.exec(received)[1])) return;
    if (received.startsWith('HTTP/1.1 20')) waiting.resolve();
    else waiting.reject(new Error(`A request was refused: ${received}`));
    received = '';
  });
  const send = (method, path, body) =>
    new Promise((resolve, reject) => {
      waiting = { resolve, reject };
      const json = body ? JSON.stringify(body) : '';
      const headers = body ? `content-type: application/json\r\ncontent-length: ${json.length}\r\n` : '';
      socket.write(`${method} ${path} HTTP/1.1\r\nhost: ${host}\r\n${headers}\r\n${json}`);
    });
  return { send, close: () => socket.destroy() };
}

/** Each caller asks again as soon as it is answered. Gives the answers a second. */
export async function rateOf(callers, durationMs) {
  const startedAtMs = performance.now();
  let answers = 0;
  const keepAsking = async (ask) => {
    for (; performance.now() - startedAtMs < durationMs; answers += 1) await ask();
  };
  await Promise.all(callers.map(keepAsking));
  return (answers * 1000) / (performance.now() - startedAtMs);
}

/** `ask(send, caller, count)` makes that caller's next request. */
export async function httpCallers(url, count, ask) {
  const connections = await Promise.all(Array.from({ length: count }, () => openConnection(url)));
  return connections.map(({ send }, caller) => {
    let asked = 0;
    return () => ask(send, caller, (asked += 1));
  });
}
