// A user's program. check-installation.sh compiles and runs it beside each installation of the package.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createClient, type Feature } from 'gameplane/client';
import { play } from 'gameplane/client/prediction';
import { Simulation } from 'gameplane/engine';

/** Never called. The compiler fails if any of these mistakes is let through, as it is without types. */
export function mistakes(feature: Feature): void {
  // @ts-expect-error
  feature.state = 'Asleep';
  // @ts-expect-error
  void play(1);
  // @ts-expect-error
  void Simulation.create(1);
}

const server = spawn('node_modules/.bin/gameplane', ['serve', '--port', '0', '--log-level', 'warn'], {
  stdio: ['ignore', 'pipe', 'inherit'],
  timeout: 120_000,
});
const exited = once(server, 'exit');
try {
  const banner = String(await Promise.race([once(server.stdout, 'data'), exited]));
  const url = /serving .* at (http\S+)/.exec(banner)?.[1];
  assert.ok(url, `The server did not start: ${banner}`);

  const page = await (await fetch(url)).text();
  const script = /<script[^>]* src="([^"]+)"/.exec(page)?.[1];
  assert.ok(script, `The console is missing: ${page}`);
  for (const path of [script, '/docs', '/openapi.json'])
    assert.equal((await fetch(new URL(path, url))).status, 200, path);

  const client = createClient({ url });
  assert.equal((await client.activate({ name: 'Winter' })).state, 'Active');
  // This match runs the sample's own code, on a worker thread.
  await client.createWorld({ id: 'brawl', experience: 'Brawl' });
  assert.ok((await client.getWorld({ world: 'brawl' })).actorCount > 0);
  assert.deepEqual([typeof play, typeof Simulation], ['function', 'function']);
} finally {
  server.kill();
}
assert.deepEqual(await exited, [0, null]);
console.log('It serves the sample and its console, and the libraries import with their types.');
