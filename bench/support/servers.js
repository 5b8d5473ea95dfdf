import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { inTime } from './measure.js';

const MAIN = new URL('../../dist/src/cli/main.js', import.meta.url);
const READY_POLL_MS = 10;
const KEPT_LOG_CHARACTERS = 4000;

/** Runs a script in its own process until the scope ends, and returns the first URL that it prints. */
export async function startProcess(scope, script, args, nodeArgs = []) {
  return (await spawnProcess(scope, script, args, nodeArgs)).url;
}

async function spawnProcess(scope, script, args, nodeArgs) {
  const env = Object.entries(process.env).filter(([name]) => !name.startsWith('GAMEPLANE_'));
  const child = spawn(scope.node, [...nodeArgs, fileURLToPath(script), ...args], {
    env: Object.fromEntries(env),
  });
  const closed = once(child, 'close');
  // Only the end is kept, since a server logs each write.
  let errors = '';
  child.stderr.on('data', (chunk) => (errors = (errors + chunk).slice(-KEPT_LOG_CHARACTERS)));
  scope.defer(() => {
    child.kill('SIGKILL');
    return closed;
  });
  const announced = new Promise((resolve, reject) => {
    createInterface(child.stdout).on('line', (line) => {
      const url = /http:\S+/.exec(line)?.[0];
      if (url) resolve(url);
    });
    void closed.then(() => reject(new Error(`${script} exited:\n${errors}`)));
  });
  return { child, closed, url: await inTime(announced, `Starting ${script}`) };
}

/** A ready server with default settings and a new database. Without `--project` it serves the sample. */
export async function startGameplane(scope, args = [], nodeArgs = []) {
  const db = join(scope.folder(), 'gameplane.db');
  return (await serve(scope, ['--db', db, ...args], nodeArgs)).url;
}

/** A ready server's `url`, its `child` process, and a promise that it has `closed`. */
export async function serve(scope, args, nodeArgs = []) {
  const server = await spawnProcess(scope, MAIN, ['serve', '--port', '0', ...args], nodeArgs);
  const becomeReady = async () => {
    while ((await send('GET', `${server.url}/readyz`)).status !== 200) await sleep(READY_POLL_MS);
  };
  await inTime(becomeReady(), 'Becoming ready');
  return server;
}

/** Returns the reply's text, and throws on a refusal so that one is never timed as a success. */
export async function call(method, url, body, headers) {
  const reply = await send(method, url, body, headers);
  if (reply.status >= 300) throw new Error(`${method} ${url} answered ${reply.status}: ${reply.text}`);
  return reply.text;
}

// Not `fetch`, whose own cost would be added to both sides and flatter a ratio.
export async function send(method, url, body, headers) {
  const [response] = await once(request(url, { method, headers }).end(JSON.stringify(body)), 'response');
  return { status: response.statusCode, text: await text(response) };
}
