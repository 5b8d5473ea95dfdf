import { expect, test } from 'vitest';
import { runCommand, startCommand } from '../support/cli.js';
import { proxyFor } from '../support/sdk.js';
import { startServer, until } from '../support/server.js';

test('events follows through a restart, and says where it stopped', async () => {
  const server = await startServer();
  const proxy = await proxyFor(server);
  const program = startCommand(proxy, 'events --types feature.target-changed --json');
  await until(() => program.stderr.includes('Following control'));

  await server.post('/v1/features/Shop/load');
  await server.restart();
  await server.post('/v1/features/Shop/activate');
  await until(() => program.stdout.includes('"to":"Active"'));

  expect(await program.signal('SIGINT')).toBe(0);
  const heard = program.stdout.trimEnd().split('\n');
  expect(heard.map((line) => JSON.parse(line).data.to)).toEqual(['Loaded', 'Active']);
  expect(program.stderr).toMatch(/Reconnecting.*Reconnected/s);

  await server.post('/v1/features/Shop/deactivate', { reason: 'closed\nfor now' });
  const rest = await runCommand(
    server,
    `events --types feature.target-changed --count 1 ${/--after \S+/.exec(program.stderr)?.[0]}`,
  );
  expect(rest.stdout).toMatch(
    /^\S+Z {2}\d+ {2}feature.target-changed {2}feature=Shop from=Active .* reason="closed\\nfor now"\n$/,
  );
});

test('events ends when its reader leaves, or its world does', async () => {
  const server = await startServer();
  await server.post('/v1/worlds', { id: 'w', clock: 'Manual' });
  const [piped, watching] = [1, 2].map(() => startCommand(server, 'events --stream worlds/w'));
  await until(() => piped.stderr && watching.stderr);

  piped.closeOutput();
  await server.post('/v1/worlds/w/actors', { class: 'Actor' });
  expect(await piped.exited).toBe(0);

  await server.delete('/v1/worlds/w');
  expect(await watching.exited).toBe(1);
  expect(watching.stdout).toContain('actor.spawned');
  expect(watching.stderr).toContain('was deleted');
});
