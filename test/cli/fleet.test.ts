import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { tempProject } from '../fixtures/temp-project.js';
import { runCommand, startCommand } from '../support/cli.js';
import { featureFiles, sharedServer, until } from '../support/server.js';

const descriptor = { BuiltInInitialFeatureState: 'Installed' };
const TRICKY = '$(echo a) `echo b`; "c" %PATH% \u001b[2J';

// A file named after a step and a feature holds the status to exit with.
const GAME = `
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
const { env, argv } = process;
const seen = Object.entries(env).filter(([name]) => name.startsWith('GAMEPLANE_'));
appendFileSync(new URL('log', import.meta.url), JSON.stringify({ ...Object.fromEntries(seen), args: argv.slice(2), pid: process.pid }) + '\\n');
const file = new URL(env.GAMEPLANE_TRANSITION + '-' + env.GAMEPLANE_FEATURE, import.meta.url);
const status = existsSync(file) ? readFileSync(file, 'utf8') : '0';
if (status === 'hang') setInterval(() => undefined, 1000);
else process.exitCode = Number(status);
if (status === '3') console.error('\\u001b[31mNo such pak');
`;

describe('the sidecar, and waiting for the fleet', () => {
  const names = ['Plain', 'Faulty', 'Busy', 'Hung', 'Root'];
  const server = sharedServer({
    key: 'secret',
    files: {
      ...Object.assign({}, ...names.map((name) => featureFiles(name, { descriptor }))),
      ...featureFiles('Leaf', { descriptor, needs: ['Root'] }),
      ...featureFiles('Tricky', {
        descriptor,
        data: JSON.stringify({ actions: [{ type: 'External', class: 'X', properties: { text: TRICKY } }] }),
      }),
    },
  });
  const env = { GAMEPLANE_KEY: 'secret' };
  const run = (args: string) => runCommand(server, `features ${args}`, env);

  async function sidecar(id: string, statuses: Record<string, string>, ...flags: string[]) {
    const folder = tempProject({ 'game.mjs': GAME, log: '', ...statuses });
    const exec = `"${process.execPath}" "${join(folder, 'game.mjs')}"`;
    const program = startCommand(server, ['agent', '--exec', exec, '--id', id, ...flags], env);
    await until(() => program.stderr.includes('Registered'));
    const calls = () =>
      readFileSync(join(folder, 'log'), 'utf8')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line));
    const stop = async (feature: string) => {
      expect(await program.signal('SIGTERM')).toBe(0);
      expect((await server.get(`/v1/agents/${id}`)).status).toBe(404);
      await server.post(`/v1/features/${feature}/unload`);
    };
    return { program, folder, calls, stop };
  }

  it("runs the command for each step, with the server's text in its environment alone", async () => {
    const { program, calls, stop } = await sidecar(
      'a',
      {},
      '--label',
      'region=eu',
      '--state',
      'tricky=loaded',
      '--json',
    );
    await until(() => calls().length === 2);

    expect(await run('register Tricky --wait-fleet')).toMatchObject({
      code: 0,
      stdout: 'Tricky is Registered.\n1 agent: 1 converged.\n',
    });

    expect(calls().map((call) => call.GAMEPLANE_TRANSITION)).toEqual(['unload', 'unregister', 'register']);
    const { GAMEPLANE_ACTIONS: actions, GAMEPLANE_KEY: key, ...rest } = calls()[2];
    expect(rest).toMatchObject({
      GAMEPLANE_FEATURE: 'Tricky',
      GAMEPLANE_FROM: 'Installed',
      GAMEPLANE_STATE: 'Registered',
      GAMEPLANE_DENIED: '0',
      args: [],
    });
    expect([JSON.parse(actions)[0].properties.text, key]).toEqual([TRICKY, undefined]);
    expect(await server.read('/v1/agents/a')).toMatchObject({ labels: { region: 'eu' } });
    await stop('Tricky');
    expect(JSON.parse(program.stdout.split('\n')[2])).toMatchObject({ step: 'register', outcome: 'done' });
  });

  it('reports an exit status, on which --wait-fleet exits 1, and tries again', async () => {
    const { folder, stop } = await sidecar('b', { 'load-Faulty': '3' }, '--retry', '1');

    const failed = await run('activate Faulty --wait-fleet');
    expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining('1 agent failed.') });
    expect(failed.stdout).toMatch(
      /^b +failed +ErrorLoading +Active +The command exited with status 3. No such pak$/m,
    );

    rmSync(join(folder, 'load-Faulty'));
    await until(async () => (await server.read('/v1/features/Faulty/rollout')).converged === 1);
    await stop('Faulty');
  });

  it('holds on status 75, but not against a kill switch', async () => {
    const { folder, calls, stop } = await sidecar('c', { 'deactivate-Busy': '75' }, '--retry', '600');
    await run('activate Busy --wait-fleet');

    const held = await run('deactivate Busy --wait-fleet --json');
    expect([held.code, JSON.parse(held.stdout).fleet.held]).toEqual([0, 1]);

    writeFileSync(join(folder, 'deactivate-Busy'), '0');
    expect(await run('kill Busy --unload --wait-fleet')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('1 converged'),
    });
    expect(calls().at(-1)).toMatchObject({ GAMEPLANE_STATE: 'Installed', GAMEPLANE_DENIED: '1' });
    await stop('Busy');
  });

  it.skipIf(!existsSync('/bin/sh'))('ends a command that runs past --timeout', async () => {
    const { stop } = await sidecar('d', { 'register-Hung': 'hang' }, '--timeout', '1');

    expect(await run('register Hung --wait-fleet')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('timed out after 1 s'),
    });
    await stop('Hung');
  });

  it.each([
    ['does not follow', {}, '1', 'did not follow in 1 s'],
    ['falls silent', { ttlSeconds: 3 }, '30', 'went silent'],
  ])('--wait-fleet exits 1 when an agent %s', async (_, fields, timeout, words) => {
    await server.put('/v1/agents/mute', { ttlSeconds: 600 });
    const program = startCommand(server, `features load Plain --wait-fleet --timeout ${timeout}`, env);
    await until(() => program.stderr.includes('1 agent: 1 pending.') || !program.isRunning);
    await server.put('/v1/agents/mute', fields);

    expect(await program.exited).toBe(1);
    expect(program.stderr).toContain(words);
    await server.delete('/v1/agents/mute');
  });

  it('kill takes the dependants along, as its dry run says, and lift brings them back', async () => {
    await server.post('/v1/features/Leaf/activate');

    const { plan } = JSON.parse((await run('kill root --dry-run --json')).stdout);
    expect(plan.map(({ feature }) => feature)).toEqual(['Leaf', 'Root']);
    expect(await server.read('/v1/features/Leaf')).toMatchObject({ state: 'Active' });

    expect((await run('kill root --reason crashes')).stdout).toMatch(/^Root is Installed .*crashes/);
    expect(await run('activate Leaf')).toMatchObject({ code: 1, stderr: expect.stringContaining('crashes') });
    expect(await run('lift root')).toMatchObject({ code: 0 });
    await until(async () => (await server.read('/v1/features/Leaf')).state === 'Active');
  });

  it.each([
    [['--exec', ' '], 2, 'Expected a command'],
    [['--exec', 'exit 0', '--label', 'eu'], 2, 'name=value'],
    [['--exec', 'exit 0', '--key', 'wrong'], 1, 'GAMEPLANE_KEY'],
    [['--exec', 'exit 0', '--id', 'no spaces'], 1, 'An id is'],
  ])('agent %j exits %i', async (args, code, words) => {
    expect(await runCommand(server, ['agent', ...args], env)).toMatchObject({
      code,
      stderr: expect.stringContaining(words),
    });
  });
});
