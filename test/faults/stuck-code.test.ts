import { describe, expect, it } from 'vitest';
import { expectArrival, expectProblem } from '../support/expectations.js';
import { plugins } from '../support/probe.js';
import { sharedServer, startServer } from '../support/server.js';
import { createWorld } from '../support/worlds.js';

const LIMITS = ['--hook-timeout-seconds', '2', '--max-stall-seconds', '1', '--max-workers', '1'];

describe("a feature's code", () => {
  const server = sharedServer({
    args: LIMITS,
    files: plugins({
      Sound: {},
      HangsAtImport: { code: 'await new Promise(() => {}); export default () => {};' },
      SpinsInSetUp: { code: 'export default () => { for (;;); };' },
      SpinsInHook: {
        at: 'Active',
        code: `export default ({ addAction }) => addAction({ name: 'Spin', onActivating() { for (;;); } });`,
        data: 'actions: [{ type: Spin }]',
      },
    }),
  });

  it('that spins in a hook at every start fails its feature, and the server still comes up', async () => {
    expect(await server.feature('SpinsInHook')).toMatchObject({
      state: 'ErrorActivating',
      error: { code: 'hook_timeout' },
    });
    expectArrival(await server.post('/v1/features/SpinsInHook/deactivate'), 'Loaded');
  });

  it.each(['HangsAtImport', 'SpinsInSetUp'])('fails its load, and no other: %s', async (name) => {
    expectProblem(
      await server.post(`/v1/features/${name}/load?wait=30`),
      'transition_failed',
      'limit of 2 s',
    );
    expectArrival(await server.post('/v1/features/Sound/activate'), 'Active');
  });
});

it('a policy hook that spins denies, and a rule still overrides it', async () => {
  const code = 'export default ({ setPolicyHook }) => setPolicyHook(() => { for (;;); });';
  const server = await startServer({
    args: LIMITS,
    files: { 'Source/gameplay.js': code, ...plugins({ Door: {} }) },
  });
  expectProblem(await server.post('/v1/features/Door/activate'), 'policy_denied', '--hook-timeout-seconds');
  await server.put('/v1/policy', { rules: [{ match: 'Door', allow: true }] });
  expectArrival(await server.post('/v1/features/Door/activate'), 'Active');
});

it('code that spins as a new worker imports it fails the world, which can be made once the code is gone', async () => {
  const code = `import { isMainThread } from 'node:worker_threads'; while (!isMainThread); export default () => {};`;
  const server = await startServer({ args: LIMITS, files: plugins({ Spins: { at: 'Loaded', code } }) });
  expectProblem(await server.post('/v1/worlds', { id: 'first' }), 'world_stopped', '--max-stall-seconds');
  await server.post('/v1/features/Spins/unload');
  expect((await (await createWorld(server, 'first')).read()).status).toBe('Running');
}, 120_000);
