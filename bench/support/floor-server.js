// The least that any server could do for a change: sync one row to disk, then emit one message.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { Server } from 'socket.io';
import sqlite3 from 'sqlite3';

const database = new sqlite3.Database(process.argv[2]);
await promisify(database.exec.bind(database))(
  'PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE events (seq INTEGER PRIMARY KEY, data TEXT)',
);
const statement = database.prepare('INSERT INTO events VALUES (?, ?)');
const insert = promisify(statement.run.bind(statement));
let seq = 0;

async function change(request, response) {
  const data = { feature: 'Winter', to: (await json(request)).targetState };
  const event = { seq: (seq += 1), type: 'feature.target-changed', at: new Date().toISOString(), data };
  await insert(event.seq, JSON.stringify(data));
  sockets.emit('events', { events: [event] });
  response.end();
}

const server = createServer((request, response) => void change(request, response));
const sockets = new Server(server);
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
