import { describe, expect, it } from 'vitest';
import { expectArrival, expectProblem } from '../support/expectations.js';
import { plugin, plugins, Probe, probeCode } from '../support/probe.js';
import { sharedServer, startServer, until } from '../support/server.js';

const failingWith = (message) => `export default ({ addAction }) =>
  addAction({ name: 'Versioned', onActivating() { throw new Error(${message}); } });`;

const server = sharedServer({
  files: {
    ...probeCode(`
      registry.addAction({ name: 'Linger', onDeactivating: (_, { pause }) => void pause('linger', 600) });
      registry.addAction({ name: 'Stray', onActivating() {
        void Promise.reject(new Error('stray rejection'));
        setTimeout(() => { throw new Error('stray exception'); });
      } });
      const releases = [];
      registry.addAction({ name: 'Twice', onActivating: (_, { pause }) => void releases.push(pause('twice', 0)),
        onActivated: () => releases.at(-2)?.() });
      registry.addObserver((event, context) => {
        if (context.feature !== 'Watched' || event !== 'deactivating') return;
        const resume = context.pause('saving', 600);
        void step('Watched saving', { signal: {} }).then(resume);
      });
      registry.setPolicyHook(({ name, metadata }) =>
        name === 'Secret' && !metadata.Cleared ? { allow: false, reason: 'it is a secret' } : undefined);`),
    ...plugins({
      Pair: { probes: 2 },
      Third: { probes: 3 },
      Late: { probes: 2 },
      Messy: { at: 'Active', probes: 3 },
      Heckled: {},
      Watched: { at: 'Active', probes: 1 },
      Lingering: { at: 'Active', data: 'actions: [{ type: Linger }]' },
      Again: { at: 'Active', data: 'actions: [{ type: Twice }]' },
      Careless: { data: 'actions: [{ type: Stray }]' },
      Secret: { at: 'Active', descriptor: { Cleared: true } },
      Maker: { code: `export default ({ addAction }) => addAction({ name: 'Made' });` },
      User: { needs: ['Maker'], data: 'actions: [{ type: Made, size: 2 }]' },
      Stranger: { data: 'actions: [{ type: Made }]' },
      Coded: { code: 'export default () => {};', data: 'actions: [{ type: Missing }]' },
      Fresh: { code: failingWith(`'first'`), data: 'actions: [{ type: Versioned }]' },
      Broken: { code: '\nexport default () => { throw new Error("no good"); };' },
      Nosy: {
        code: `export default (r) => r.addObserver((e, c) => { if (c.feature === 'Seen') throw e; });`,
      },
      Seen: {},
    }),
  },
});
const probe = new Probe(server);
const ask = (name, verb) => server.post(`/v1/features/${name}/${verb}`);
const failuresSince = async (cursor) =>
  (await server.events(cursor, { types: 'feature.hook-failed' })).map(({ data }) => data.error.message);

describe("an action's hooks", () => {
  it('follow the observers, in list order going up and in reverse going down', async () => {
    await ask('Pair', 'activate');
    await ask('Pair', 'unload');
    const up = (step) => [`observer.${step.toLowerCase()}`, `1 on${step}`, `2 on${step}`];
    const down = (step) => [`observer.${step.toLowerCase()}`, `2 on${step}`, `1 on${step}`];
    expect(probe.steps('Pair').map((step) => step.slice('Pair '.length))).toEqual([
      'observer.checking-status',
      'observer.pre-mounting',
      'observer.post-mounting',
      ...['Registering', 'Loading', 'Activating', 'Activated'].flatMap(up),
      ...['Deactivating', 'Unloading', 'Unregistering'].flatMap(down),
    ]);
  });

  it.each([
    ['onRegistering', 'onUnregistering', 'ErrorRegistering'],
    ['onLoading', 'onUnloading', 'ErrorLoading'],
    ['onActivating', 'onDeactivating', 'ErrorActivating'],
  ])('that finished %s are undone by %s when a later one throws', async (hook, undo, state) => {
    probe.fail(`Third.3 ${hook}`);
    const problem = expectProblem(await ask('Third', 'activate'), 'transition_failed', 'told to fail');
    expect(problem).toMatchObject({ state, error: { code: 'hook_failed' } });
    expect(probe.hooks('Third').slice(-3)).toEqual([`Third.3 ${hook}`, `Third.2 ${undo}`, `Third.1 ${undo}`]);
  });

  it('are all undone, and only once, when onActivated throws', async () => {
    probe.fail('Late.1 onActivated');
    expect((await ask('Late', 'activate')).body.state).toBe('ErrorActivating');
    expectArrival(await ask('Late', 'deactivate'), 'Loaded');
    expect(probe.hooks('Late').slice(-3)).toEqual([
      'Late.1 onActivated',
      'Late.2 onDeactivating',
      'Late.1 onDeactivating',
    ]);
  });

  it('are reported when they throw going down, and teardown goes on', async () => {
    const cursor = await server.cursor();
    probe.fail('Messy.2 onDeactivating');
    expectArrival(await ask('Messy', 'deactivate'), 'Loaded');
    expect(probe.hooks('Messy').at(-1)).toBe('Messy.1 onDeactivating');
    expect(await failuresSince(cursor)).toEqual(['onDeactivating of the action Probe threw: told to fail']);
  });

  it('have failed, and are told so, once they run out of time', async () => {
    const files = { ...probeCode(), ...plugin('Hung', { probes: 2 }) };
    const hasty = await startServer({ files, args: ['--hook-timeout-seconds', '1'] });
    const its = new Probe(hasty);
    its.block('Hung.2 onActivating');
    const reply = await hasty.post('/v1/features/Hung/activate');
    const problem = expectProblem(reply, 'transition_failed', '--hook-timeout-seconds');
    expect(problem).toMatchObject({ state: 'ErrorActivating', error: { code: 'hook_timeout' } });
    expect(its.hooks('Hung')).toContain('Hung.1 onDeactivating');
    await until(() => its.hooks('Hung').includes('Hung.2 onActivating aborted'));
  });

  it('do not take the server down with what they leave running', async () => {
    await ask('Careless', 'activate');
    await until(() => /stray rejection/.test(server.program.stderr));
    await until(() => /stray exception/.test(server.program.stderr));
    expectArrival(await ask('Careless', 'deactivate'), 'Loaded');
  });
});

describe("a project's code", () => {
  it('cannot stop a feature with an observer that throws', async () => {
    const cursor = await server.cursor();
    probe.fail('Heckled observer.loading');
    expectArrival(await ask('Heckled', 'activate'), 'Active');
    expect(await failuresSince(cursor)).toEqual(['An observer of loading threw: told to fail']);
  });

  it('pauses a deactivation from an observer, before anything is undone', async () => {
    const release = probe.block('Watched saving');
    await ask('Watched', 'deactivate?wait=0');
    await until(() => probe.steps('Watched').includes('Watched observer.pause-changed'));
    expect(await server.feature('Watched')).toMatchObject({
      state: 'Deactivating',
      pausers: [{ tag: 'saving' }],
    });
    expect(probe.hooks('Watched')).not.toContain('Watched.1 onDeactivating');
    release();
    expect((await server.reaches('Watched', 'Loaded')).pausers).toEqual([]);
  });

  it('pauses a deactivation from an action, until an operator deletes the pauser', async () => {
    await ask('Lingering', 'deactivate?wait=0');
    await until(async () => (await server.feature('Lingering')).pausers.length === 1);
    expect((await server.feature('Lingering')).state).toBe('Deactivating');
    await server.delete('/v1/features/Lingering/pausers/linger');
    await server.reaches('Lingering', 'Loaded');
  });

  it('cannot lift a new pause with the function that an old one returned', async () => {
    await ask('Again', 'deactivate');
    expect((await ask('Again', 'activate')).body.pausers).toMatchObject([{ tag: 'twice' }]);
  });

  it('decides with its policy hook, which sees metadata and gives way to the rules', async () => {
    const denied = { state: 'Installed', allowed: false, deniedReason: 'it is a secret' };
    expect(await server.feature('Secret')).toMatchObject(denied);
    await server.put('/v1/policy', { rules: [{ match: 'Secret', allow: true }] });
    expect((await server.feature('Secret')).state).toBe('Active');
    await server.put('/v1/policy', {});
    expect(await server.feature('Secret')).toMatchObject(denied);
    await server.put('/v1/policy', { additionalPluginMetadataKeys: ['Cleared'] });
    expect(await server.feature('Secret')).toMatchObject({ state: 'Active', metadata: { Cleared: true } });
  });
});

describe("a feature's code", () => {
  it('brings types for its dependants, and for no one else', async () => {
    const reply = await ask('User', 'activate');
    expectArrival(reply, 'Active');
    expect(reply.body.actions).toEqual([{ type: 'Made', size: 2 }]);
    expect((await ask('Stranger', 'activate')).body.state).toBe('ErrorRegistering');
  });

  it('puts off the failure of an unknown type until Loading', async () => {
    expectArrival(await ask('Coded', 'register'), 'Registered');
    expect(expectProblem(await ask('Coded', 'load'), 'transition_failed', 'Missing').state).toBe(
      'ErrorLoading',
    );
  });

  it('is imported afresh at each load, with the files that it imports', async () => {
    expectProblem(await ask('Fresh', 'activate'), 'transition_failed', 'first');
    for (const word of ['second', 'third']) {
      server.write({
        ...plugin('Fresh', { code: `import word from './word.js';\n${failingWith('word')}` }),
        'Plugins/GameFeatures/Fresh/Source/word.js': `export default '${word}';`,
      });
      await server.put('/v1/features/Fresh/target-state', { targetState: 'Registered' });
      expectProblem(await ask('Fresh', 'activate'), 'transition_failed', word);
    }
  });

  it('fails the load with its file and line when it throws', async () => {
    expectProblem(
      await ask('Broken', 'load'),
      'transition_failed',
      /Broken\/Source\/gameplay\.js:2.*no good/,
    );
  });

  it('observes other features only while it is loaded', async () => {
    const cursor = await server.cursor();
    await ask('Seen', 'load');
    await ask('Nosy', 'load');
    await ask('Seen', 'activate');
    await ask('Nosy', 'unload');
    await ask('Seen', 'unload');
    expect((await failuresSince(cursor)).map((message) => message.split(': ')[1])).toEqual([
      'activating',
      'activated',
    ]);
  });
});
