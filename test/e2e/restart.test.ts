import { copyFileSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runCommand } from '../support/cli.js';
import { expectNoGap, expectProblem } from '../support/expectations.js';
import { ON_POSTGRES } from '../support/postgres.js';
import { plugins } from '../support/probe.js';
import { startServer } from '../support/server.js';

const files = plugins({ Raised: { activates: ['Held'] }, Held: {}, Lowered: { at: 'Active' }, Denied: {} });

it('loses nothing that was acknowledged when the server is killed', async () => {
  const server = await startServer({ files, key: 'root-secret' });
  const { key } = (await server.post('/v1/keys', { name: 'ops', role: 'operator' })).body;
  const once = { 'idempotency-key': 'once' };
  const after = await server.cursor();
  await server.post('/v1/features/Raised/activate');
  await server.post('/v1/features/Denied/load', {}, once);
  await server.post('/v1/features/Denied/unload', { keepRegistered: true });
  await server.put('/v1/policy', { rules: [{ match: 'Denied', allow: false }] });
  for (const tag of ['kept', 'deleted']) await server.put(`/v1/features/Raised/pausers/${tag}`);
  await server.delete('/v1/features/Raised/pausers/deleted');
  await server.put('/v1/features/Lowered/pausers/used', { timeoutSeconds: 0 });
  await server.post('/v1/features/Lowered/terminate');

  const read = async () => ({
    features: (await server.as(key).read('/v1/features')).items,
    changes: await server.read('/v1/changes'),
    policy: await server.read('/v1/policy'),
    etags: [
      (await server.get('/v1/policy')).headers.etag,
      (await server.get('/v1/features/Raised')).headers.etag,
    ],
  });
  const [before, events] = [await read(), await server.events(after)];
  await server.restart();

  expect(await read()).toEqual(before);
  expect(before.features.flatMap(({ pausers }) => pausers)).toEqual([{ tag: 'kept', timeoutSeconds: 30 }]);
  expect((await server.post('/v1/features/Denied/load', {}, once)).body.targetState).toBe('Registered');
  expect((await server.post('/v1/features/Raised/deactivate?wait=0.05')).body.state).toBe('Deactivating');

  const socket = await server.connect();
  await socket.subscribe({ after });
  await socket.receives(({ type, data }) => type === 'observer.deactivating' && data.feature === 'Raised');
  expectNoGap(socket.events);
  expect(socket.events.slice(0, events.length)).toEqual(events);
  expect(readdirSync(server.project)).toEqual(['Plugins']);
});

it('refuses a cursor from beyond a restored copy, even once the stream is longer again', async () => {
  const server = await startServer({ files });
  const early = await server.cursor();
  const copy = join(server.folder, 'copy.db');
  if (ON_POSTGRES) await runCommand(server, ['backup', copy, '--db', server.db]);
  else
    for (const suffix of ['', '-wal'])
      if (existsSync(server.db + suffix)) copyFileSync(server.db + suffix, copy + suffix);
  await server.put('/v1/policy', {});
  const late = await server.cursor();

  await server.restart({ db: copy });
  expect((await server.events(early)).length).toBeGreaterThan(1);
  expectProblem(await server.get(`/v1/events?after=${late}`), 'cursor_expired');
});

it('gives out only cursors that work after history is made longer', async () => {
  const server = await startServer({ files, args: ['--max-history-events', '5'] });
  await server.restart();
  await server.restart();
  await server.restart({ args: [] });
  const first = await server.read('/v1/events?limit=1');
  expectNoGap([...first.events, ...(await server.events(first.cursor))]);
});
