import { afterEach, describe, expect, it } from 'vitest';
import { entries, expectArrival, expectProblem, statesOf } from '../support/expectations.js';
import { plugins, Probe, probeCode } from '../support/probe.js';
import { sharedServer } from '../support/server.js';

const FEATURES = {
  Mode: { activates: ['Core'], needs: ['Niagara'] },
  Map: { needs: ['Core'], mayUse: ['Extra'] },
  Core: { activates: ['Base'], probes: 1 },
  Base: { probes: 1 },
  Extra: { probes: 1 },
};
const server = sharedServer({ files: { ...probeCode(), ...plugins(FEATURES) } });
const probe = new Probe(server);
const ask = (name, verb, body?) => server.post(`/v1/features/${name}/${verb}`, body);
const deny = (match, reason?) => server.put('/v1/policy', { rules: [{ match, allow: false, reason }] });

async function each(field) {
  const { items } = await server.read('/v1/features');
  return Object.fromEntries(items.map((feature) => [feature.name, feature[field]]));
}

afterEach(async () => {
  await server.put('/v1/policy', {});
  for (const name of Object.keys(FEATURES)) await ask(name, 'unload');
});

describe('dependencies', () => {
  it('rise first and fall last, and keep their own targets', async () => {
    const cursor = await server.cursor();
    await ask('Mode', 'activate');
    expect(await server.feature('Core')).toMatchObject({
      targetState: 'Installed',
      holders: [{ kind: 'feature', name: 'Mode', state: 'Active' }],
    });
    await ask('Mode', 'unload');
    expect(entries(await server.events(cursor), 'Activating', 'Deactivating')).toEqual([
      ...['Base', 'Core', 'Mode'].map((name) => `${name} Activating`),
      ...['Mode', 'Core', 'Base'].map((name) => `${name} Deactivating`),
    ]);
    expect(new Set(Object.values(await each('state')))).toEqual(new Set(['Installed']));
  });

  it('are only loaded unless their entry says Activate, and stay until the last holder lets go', async () => {
    await ask('Map', 'activate');
    expect(await each('state')).toMatchObject({ Core: 'Loaded', Base: 'Loaded', Extra: 'Loaded' });
    await ask('Mode', 'register');
    await ask('Map', 'unload');
    expect(await each('state')).toMatchObject({ Core: 'Registered', Base: 'Registered', Extra: 'Installed' });
  });

  it('do not include plugins that are not features', async () => {
    expect(await server.feature('Mode')).toMatchObject({
      dependencies: [{ name: 'Core', activate: true, optional: false }],
      externalPlugins: ['Niagara'],
    });
  });

  it.each([
    ['onRegistering', 'ErrorWaitingForDependencies'],
    ['onLoading', 'ErrorWaitingForDependencies'],
    ['onActivating', 'ErrorActivatingDependencies'],
  ])('that fail %s leave their dependants in %s, and are retried through them', async (hook, state) => {
    const heal = probe.fail(`Base.1 ${hook}`);
    expect(expectProblem(await ask('Mode', 'activate'), 'transition_failed', 'Core').state).toBe(state);
    heal();
    expectArrival(await ask('Mode', 'activate'), 'Active');
    expect(await each('state')).toMatchObject({ Core: 'Active', Base: 'Active' });
  });

  it('are skipped when they are optional and fail', async () => {
    probe.fail('Extra.1 onRegistering');
    expectArrival(await ask('Map', 'activate'), 'Active');
    expect((await server.feature('Extra')).state).toBe('ErrorRegistering');
  });

  it('cannot be lowered under a target that needs them, directly or not', async () => {
    await ask('Mode', 'activate');
    await ask('Map', 'activate');
    const cursor = await server.cursor();
    const { holders } = expectProblem(await ask('Base', 'deactivate'), 'feature_in_use', 'cascade');
    expect(holders).toEqual([{ kind: 'feature', name: 'Mode', state: 'Active' }]);
    expect(await server.events(cursor)).toEqual([]);
  });

  it('take their dependants down just far enough in a cascade, as one change', async () => {
    await ask('Mode', 'activate');
    await ask('Map', 'activate');
    await ask('Base', 'deactivate', { cascade: true });
    expect(await each('state')).toMatchObject({ Mode: 'Loaded', Map: 'Active', Base: 'Loaded' });

    expectArrival(await ask('Base', 'release', { cascade: true }), 'StatusKnown');
    expect(await each('state')).toMatchObject({ Mode: 'Installed', Map: 'Installed', Extra: 'Installed' });
    const [change] = (await server.read('/v1/changes?limit=1')).items;
    expect(Object.keys(change.after)).toEqual(['Map', 'Mode', 'Base']);
    await server.put('/v1/features/Base/target-state', { targetState: 'Installed' });
  });
});

describe('a dry run', () => {
  it('lists what would move in order of arrival, and stores nothing', async () => {
    await ask('Base', 'load');
    const cursor = await server.cursor();
    expect((await ask('Mode', 'activate?dryRun=true')).body.plan).toEqual([
      { feature: 'Base', from: 'Loaded', to: 'Active' },
      { feature: 'Core', from: 'Installed', to: 'Active' },
      { feature: 'Mode', from: 'Installed', to: 'Active' },
    ]);
    expect((await ask('Base', 'load?dryRun')).body.plan).toEqual([]);
    expect(await server.events(cursor)).toEqual([]);
  });

  it('plans a cascade, or gets the refusal of the real request', async () => {
    await ask('Mode', 'activate');
    expectProblem(await ask('Base', 'unload?dryRun=true'), 'feature_in_use');
    const { plan } = (await ask('Base', 'unload?dryRun=true', { cascade: true })).body;
    expect(plan.map(({ feature }) => feature)).toEqual(['Mode', 'Core', 'Base']);
    await deny('Extra');
    expectProblem(await ask('Extra', 'load?dryRun=true'), 'policy_denied');
  });
});

describe('the policy', () => {
  it('takes a denied feature and all that need it down past pausers, and brings them back', async () => {
    await ask('Mode', 'activate');
    await server.put('/v1/features/Mode/pausers/match', { timeoutSeconds: 600 });
    expect((await deny('c*', 'not before December')).status).toBe(200);
    expect(await each('state')).toMatchObject({ Mode: 'Installed', Core: 'Installed', Base: 'Installed' });
    expect(await each('allowed')).toEqual({ Mode: false, Map: false, Core: false, Base: true, Extra: true });
    expectProblem(await ask('Mode', 'activate'), 'policy_denied', 'not before December');

    await server.put('/v1/policy', {});
    expect(await each('state')).toMatchObject({ Mode: 'Active', Core: 'Active', Base: 'Active' });
  });

  it('leaves a feature running when only an optional dependency is denied', async () => {
    await ask('Map', 'activate');
    const cursor = await server.cursor();
    await deny('Extra');
    expect((await server.feature('Extra')).state).toBe('Installed');
    await server.put('/v1/policy', {});
    expect((await server.feature('Extra')).state).toBe('Loaded');
    expect(statesOf(await server.events(cursor), 'Map')).toEqual([]);
  });

  it('lets the target of a denied feature be lowered', async () => {
    await ask('Extra', 'activate');
    await deny('Extra');
    expectArrival(await ask('Extra', 'deactivate'), 'Installed', 'Loaded');
  });

  it('refuses a request that it overtakes, and answers 202 while the machines still move', async () => {
    const release = probe.block('Extra.1 onLoading');
    const activating = ask('Extra', 'activate');
    await server.reaches('Extra', 'Loading');
    const reply = await server.put('/v1/policy?wait=0', { rules: [{ match: '*', allow: false }] });
    expect(reply.status).toBe(202);
    expectProblem(await activating, 'policy_denied');
    release();
    await server.reaches('Extra', 'Installed');
  });

  it('keeps a feature with a disallowed action from registering', async () => {
    await server.put('/v1/policy', { disallowedActions: ['probe'] });
    const problem = expectProblem(await ask('Extra', 'load'), 'transition_failed', 'Probe');
    expect(problem.state).toBe('ErrorRegistering');
  });

  it('is replaced whole, announced, and never wiped by an empty body', async () => {
    await deny('Extra');
    expectProblem(await server.put('/v1/policy'), 'invalid_request');
    const cursor = await server.cursor();
    const { body: policy } = await server.put('/v1/policy', { loadingMode: { client: false } });
    expect(policy).toMatchObject({ rules: [], loadingMode: { client: false, server: true } });
    expect(await server.read('/v1/policy')).toEqual(policy);
    expect(await server.events(cursor)).toMatchObject([{ type: 'policy.changed', data: { policy } }]);
  });
});

describe('a pauser', () => {
  const path = '/v1/features/Core/pausers';

  it('holds a deactivation, with actions and dependencies in place, until the last is deleted', async () => {
    await ask('Core', 'activate');
    for (const tag of ['first', 'second']) await server.put(`${path}/${tag}`, { timeoutSeconds: 600 });
    const cursor = await server.cursor();
    expect((await ask('Core', 'unload?wait=0.05')).status).toBe(202);
    expect((await server.delete(`${path}/first`)).status).toBe(204);
    expect(await each('state')).toMatchObject({ Core: 'Deactivating', Base: 'Active' });
    expect(probe.hooks('Core').at(-1)).toBe('Core.1 onActivated');

    await server.delete(`${path}/second`);
    await server.reaches('Base', 'Installed');
    const changes = await server.events(cursor, { types: 'observer.pause-changed' });
    expect(changes.map(({ data }) => [data.paused, data.pausers.length])).toEqual([
      [true, 2],
      [true, 1],
      [false, 0],
    ]);
  });

  it('is gone once its time has run out', async () => {
    await ask('Core', 'activate');
    await server.put(`${path}/brief`, { timeoutSeconds: 0.05 });
    expect((await ask('Core', 'deactivate')).body).toMatchObject({ state: 'Loaded', pausers: [] });
    expectProblem(await server.delete(`${path}/brief`), 'not_found');
  });

  it('lets a deactivation finish before the feature climbs back for a newer request', async () => {
    await ask('Core', 'activate');
    expect((await server.put(`${path}/held`)).body).toEqual({ tag: 'held', timeoutSeconds: 30 });
    const deactivating = ask('Core', 'deactivate');
    await server.reaches('Core', 'Deactivating');
    const cursor = await server.cursor();
    const activating = ask('Core', 'activate');
    expectProblem(await deactivating, 'superseded');
    await server.delete(`${path}/held`);
    expectArrival(await activating, 'Active');
    const events = await server.events(cursor);
    expect([statesOf(events, 'Core')[1], statesOf(events, 'Base')]).toEqual(['Loaded', []]);
  });

  it('takes any id as its tag, and nothing else', async () => {
    const longest = 'a:'.repeat(64);
    expect((await server.put(`${path}/${longest}`)).status).toBe(200);
    expect((await server.delete(`${path}/${longest}`)).status).toBe(204);
    expectProblem(await server.put(`${path}/${longest}a`), 'invalid_request');
    expectProblem(await server.put(`${path}/a%20b`), 'invalid_request');
  });
});
