import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { expect, it } from 'vitest';
import { expectProblem } from '../support/expectations.js';
import { Program } from '../support/program.js';
import { sharedServer } from '../support/server.js';
import { createWorld, spawns } from '../support/worlds.js';

const server = sharedServer({ args: ['--max-body-bytes', '100000'] });
const labels = { place: 'Café' };

it.each<[string, (text: string) => Buffer]>([
  ['utf-16', (text) => iconv.encode(text, 'utf-16le', { addBOM: true })],
  ['utf-8-bom', (text) => Buffer.from(`\uFEFF${text}`)],
  ['windows-1252', (text) => iconv.encode(text, 'windows-1252')],
])('restores a snapshot and replays a recording that were saved as %s', async (id, encode) => {
  const save = (value: unknown) => encode(JSON.stringify(value, null, 4).replaceAll('\n', '\r\n'));
  const world = await createWorld(server, id, { labels, record: true });
  await world.batch([...spawns(2), { type: 'updateActor', actor: 'a0', facts: { Café: true } }]);
  const file = join(server.folder, 'recording.json');
  writeFileSync(file, save(await world.read('/recording')));

  const restored = await server.post('/v1/worlds', save({ snapshot: await world.read('/snapshot') }));
  expect(restored.body).toMatchObject({ labels, actorCount: 2 });
  expect(await new Program(['replay', file]).exited).toBe(0);
});

it('replays a recording that was given a comment and a trailing comma', async () => {
  const world = await createWorld(server, 'edited', { record: true });
  await world.batch(spawns(2));
  const file = join(server.folder, 'edited.json');
  writeFileSync(
    file,
    `// The second spawn is the odd one.\n${JSON.stringify(await world.read('/recording')).slice(0, -1)},}`,
  );
  expect(await new Program(['replay', file]).exited).toBe(0);
});

it('says how to restore a snapshot that is over the limit for a body, and that works', async () => {
  const world = await createWorld(server, 'large');
  await world.batch(spawns(500));
  const body = { snapshot: await world.read('/snapshot') };

  const { detail } = expectProblem(await server.post('/v1/worlds', body), 'too_large');
  const [, ...args] = /start the server with (\S+) set to (\d+)/.exec(detail)!;
  await server.restart({ args });
  expect((await server.post('/v1/worlds', body)).body.actorCount).toBe(500);
});
