import { describe, expect, it } from 'vitest';
import { runCommand, startCommand } from '../support/cli.js';
import { proxyFor } from '../support/sdk.js';
import { featureFiles, sharedServer, until } from '../support/server.js';

const descriptor = { BuiltInInitialFeatureState: 'Registered' };
const active = { BuiltInInitialFeatureState: 'Active' };
const SHOUT = '\u001b[2J\u001b]0;title\u0007Loud\u009b\u202e';

describe('gameplane features', () => {
  const server = sharedServer({
    key: 'secret',
    files: {
      ...featureFiles('Base', { descriptor }),
      ...featureFiles('Top', { descriptor, needs: ['Base'] }),
      ...featureFiles('Slow', { descriptor: active }),
      ...featureFiles('Slower', { descriptor: active }),
      ...featureFiles('Noisy', { descriptor: { ...descriptor, Description: SHOUT } }),
      ...featureFiles('Broken', { descriptor, code: `throw new Error(${JSON.stringify(SHOUT)});` }),
    },
  });
  const env = { GAMEPLANE_KEY: 'secret' };
  const run = (args: string) => runCommand(server, `features ${args}`, env);
  const read = (name: string) => server.read(`/v1/features/${name}`);

  it('plans, raises and lowers, and keeps the reason', async () => {
    const plan = await run('activate top --dry-run');
    expect(plan.stdout).toMatch(/Base +Registered +Loaded\nTop +Registered +Active\n$/);
    expect(await read('Top')).toMatchObject({ targetState: 'Registered' });

    expect(await run('activate top --reason launch --cascade')).toMatchObject({
      code: 0,
      stdout: 'Top is Active.\n',
    });
    expect((await server.read('/v1/changes?feature=Top')).items).toMatchObject([{ reason: 'launch' }]);
    expect((await run('list --state loaded')).stdout).toMatch(
      /^FEATURE.*\nBase +Loaded +Registered +held by Top\n$/,
    );

    const refused = await run('unload Base --json');
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('--cascade') });
    expect(JSON.parse(refused.stdout)).toMatchObject({ code: 'feature_in_use' });

    const lowered = await run('unload Base --cascade --keep-registered --json');
    expect(JSON.parse(lowered.stdout)).toMatchObject({ name: 'Base', state: 'Registered' });
    expect((await run('set Top loaded')).stdout).toBe('Top is Loaded.\n');
  });

  it('says what a long wait is for, and sees it through a broken connection', async () => {
    await server.put('/v1/features/Slow/pausers/saving', { timeoutSeconds: 60 });
    const proxy = await proxyFor(server);
    const program = startCommand(proxy, 'features deactivate Slow', env);

    await until(() => program.stderr.includes('Slow is Deactivating (target Loaded; paused by saving).'));
    proxy.cutAll();
    await server.delete('/v1/features/Slow/pausers/saving');

    expect(await program.exited).toBe(0);
    expect(program.stdout).toBe('Slow is Loaded.\n');
    expect((await server.read('/v1/changes?feature=Slow')).items).toHaveLength(1);
  });

  it('gives up at --timeout, and does not wait with --no-wait', async () => {
    await server.put('/v1/features/Slower/pausers/saving', { timeoutSeconds: 60 });

    expect(await run('deactivate Slower --timeout 1')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('The request is stored'),
    });
    expect(await run('unload Slower --no-wait')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('is Deactivating (target Installed'),
    });
  });

  it('exits 1 when the feature fails, and passes no control code to the terminal', async () => {
    const failed = await run('load Broken');
    const shown = await Promise.all(
      ['show Noisy', 'show Broken', 'list', 'list --csv', 'show Noisy --json'].map(run),
    );

    expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining('ErrorLoading') });
    for (const { stdout, stderr } of [failed, ...shown]) {
      expect(stdout + stderr).toContain('Loud');
      expect(stdout + stderr).toMatch(/^[ -~\n]*$/);
    }
    expect(JSON.parse(shown[4].stdout).description).toBe(SHOUT);
  });

  it.each([
    ['show Tpo', 1, 'Did you mean "Top"?'],
    ['list --key wrong', 1, 'GAMEPLANE_KEY'],
    ['list --key wröng', 2, 'Copy it again'],
    ['list --url localhost:1', 2, 'Expected a URL'],
    ['show ..', 2, 'goes in the path'],
    ['set Top On', 2, 'Expected one of Installed'],
    ['activate', 2, 'gameplane features activate --help'],
    ['activte Top', 2, 'Did you mean activate?'],
  ])('%s exits %i, and says what to do', async (args, code, advice) => {
    const finished = await run(args);

    expect(finished).toEqual({ code, stdout: '', stderr: expect.stringContaining(advice) });
    expect(finished.stderr).not.toMatch(/^\s+at /m);
  });

  it('says so when nothing listens', async () => {
    const gone = await proxyFor(server);
    await gone.close();

    for (const args of ['features list', 'events'])
      expect(await runCommand(gone, args)).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(/^error: No answer from .*ECONNREFUSED.*\n.*--url.*\n$/),
      });
  });

  it('takes a closed pipe quietly', async () => {
    const program = startCommand(server, 'features list', env);
    program.closeOutput();

    expect({ code: await program.exited, stderr: program.stderr }).toEqual({ code: 0, stderr: '' });
  });
});
