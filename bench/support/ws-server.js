// The least that any server could do for a batch of commands: make its events, and send them to everyone once.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { WebSocketServer } from 'ws';

let seq = 0;

async function runCommands(request, response) {
  const { commands } = await json(request);
  const [at, time] = [new Date().toISOString(), Math.round(performance.now() * 1000) / 1e6];
  const events = commands.map(({ actor, attribute, base }) => ({
    seq: (seq += 1),
    type: 'attribute.changed',
    at,
    time,
    data: { actor, attribute, base, current: base, previous: base - 1 },
  }));
  const message = Buffer.from(JSON.stringify({ events }));
  for (const socket of sockets.clients) socket.send(message, { binary: false });
  response.end('{"results":[]}');
}

const server = createServer((request, response) => void runCommands(request, response));
const sockets = new WebSocketServer({ server });
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
