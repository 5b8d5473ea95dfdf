import { describe, expect, it } from 'vitest';
import { expectArrival, expectProblem, statesOf } from '../support/expectations.js';
import { plugin, plugins, Probe, probeCode } from '../support/probe.js';
import { sharedServer } from '../support/server.js';

const server = sharedServer({
  files: {
    ...probeCode(),
    ...plugins({
      Climber: {},
      Faller: { at: 'Active' },
      Bounded: { at: 'Loaded' },
      Repeated: {},
      Phoenix: { at: 'Registered' },
      Slow: { probes: 1 },
      Stopped: { probes: 1 },
      Caught: { at: 'Active', probes: 1 },
      Idle: { at: 'Loaded' },
      Turned: { probes: 1 },
      Raised: { probes: 1 },
      Typo: { data: 'actions: [{ type: Prob }]' },
      Abandoned: { probes: 1 },
      Edited: { probes: 1 },
      Off: { at: 'Active', descriptor: { EnabledByDefault: false } },
      Quoted: { descriptor: { FriendlyName: '=1+1', Description: 'a, "b"' } },
    }),
    ...plugin('__proto__'),
  },
});
const probe = new Probe(server);
const ask = (name, verb, body?) => server.post(`/v1/features/${name}/${verb}`, body);

/** States and observer events, in the order of the stream. */
async function trail(cursor) {
  const events = await server.events(cursor, { types: 'feature.state-changed,observer.*' });
  return events.map(({ type, data }) => data.to ?? type.replace('observer.', '')).join(' ');
}

describe('the ladder', () => {
  it('is climbed one state at a time, and observers hear of each piece of work', async () => {
    expectArrival(await ask('Climber', 'activate'), 'Active');
    const events = await server.events(undefined, { features: 'climber' });
    expect(events.map(({ type, data }) => (type.includes('state') ? data.to : type)).join(' ')).toBe(
      'CheckingStatus observer.checking-status StatusKnown Installed feature.target-changed ' +
        'Mounting observer.pre-mounting observer.post-mounting WaitingForDependencies ' +
        'Registering observer.registering Registered Loading observer.loading Loaded ' +
        'ActivatingDependencies Activating observer.activating Active observer.activated',
    );
    expect(events.at(-1).data).toEqual({
      feature: 'Climber',
      url: 'file:Plugins/GameFeatures/Climber/Climber.uplugin',
    });
  });

  it('is descended one state at a time', async () => {
    const cursor = await server.cursor();
    expectArrival(await ask('Faller', 'terminate'), 'Terminal');
    expect(await trail(cursor)).toBe(
      'Deactivating deactivating DeactivatingDependencies Loaded Unloading unloading Registered ' +
        'Unregistering unregistering Unmounting Installed Releasing releasing StatusKnown Terminal terminating',
    );
  });

  it('is never descended by a verb that raises, nor climbed by one that lowers', async () => {
    expectArrival(await ask('Bounded', 'register'), 'Loaded');
    expectArrival(await ask('Bounded', 'unload', { keepRegistered: true }), 'Registered');
    expectArrival(await ask('Bounded', 'deactivate'), 'Registered');
    expectArrival(await ask('Bounded', 'release'), 'StatusKnown');
    expectArrival(await ask('Bounded', 'unload'), 'StatusKnown');
    expectArrival(await server.put('/v1/features/bounded/target-state', { targetState: 'LOADED' }), 'Loaded');
  });

  it('is left alone by a repeat of a request that has arrived', async () => {
    await ask('Repeated', 'activate');
    const cursor = await server.cursor();
    expectArrival(await ask('Repeated', 'activate', { reason: 'again' }), 'Active');
    expect(await server.events(cursor)).toEqual([]);
  });

  it('is climbed again from Terminal, with the descriptor read afresh', async () => {
    await ask('Phoenix', 'terminate');
    server.write(plugin('Phoenix', { descriptor: { VersionName: '2.0' } }));
    const reply = await ask('Phoenix', 'load');
    expectArrival(reply, 'Loaded');
    expect(reply.body.version).toBe('2.0');
  });

  it('starts a feature that is not enabled at Installed, and lets it be raised', async () => {
    expect(await server.feature('Off')).toMatchObject({ state: 'Installed', initialState: 'Active' });
    expectArrival(await ask('Off', 'activate'), 'Active');
  });

  it('has no uninstall for a feature of the project', async () => {
    expectProblem(await ask('Idle', 'uninstall'), 'not_a_bundle');
  });
});

describe('a request that takes time', () => {
  it('answers 202 when its wait runs out, and the machine goes on', async () => {
    const release = probe.block('Slow.1 onLoading');
    const reply = await ask('Slow', 'activate?wait=0.05');
    expect([reply.status, reply.body.targetState]).toEqual([202, 'Active']);
    release();
    await server.reaches('Slow', 'Active');
  });

  it('is superseded by a cancel, which makes the next destination the target', async () => {
    const release = probe.block('Stopped.1 onLoading');
    const activating = ask('Stopped', 'activate');
    await server.reaches('Stopped', 'Loading');
    const cancelling = ask('Stopped', 'cancel');
    expectProblem(await activating, 'superseded');
    release();
    expectArrival(await cancelling, 'Loaded');
    expect(probe.hooks('Stopped')).toEqual(['Stopped.1 onRegistering', 'Stopped.1 onLoading']);
  });

  it('is not rolled back by a cancel on the way down', async () => {
    const release = probe.block('Caught.1 onDeactivating');
    await ask('Caught', 'unload?wait=0');
    expect((await ask('Caught', 'cancel?wait=0')).body.targetState).toBe('Loaded');
    release();
    expectArrival(await ask('Caught', 'deactivate'), 'Loaded');
  });

  it('has nothing to cancel once it is at rest', async () => {
    const cursor = await server.cursor();
    expectArrival(await ask('Idle', 'cancel'), 'Loaded');
    expect(await server.events(cursor)).toEqual([]);
  });

  it('is superseded by a request in the other direction, which finishes the step first', async () => {
    const release = probe.block('Turned.1 onLoading');
    const activating = ask('Turned', 'activate');
    await server.reaches('Turned', 'Loading');
    const cursor = await server.cursor();
    const unloading = ask('Turned', 'unload', { keepRegistered: true });
    expectProblem(await activating, 'superseded', 'Registered');
    release();
    expectArrival(await unloading, 'Registered');
    expect(statesOf(await server.events(cursor), 'Turned')).toEqual(['Loaded', 'Unloading', 'Registered']);
  });

  it('is not superseded by a request that goes further the same way', async () => {
    const release = probe.block('Raised.1 onLoading');
    const loading = ask('Raised', 'load');
    await server.reaches('Raised', 'Loading');
    await ask('Raised', 'activate?wait=0');
    release();
    expectArrival(await loading, 'Active');
  });
});

describe('a failed step', () => {
  it('is named, and tried again from there by the next request', async () => {
    const problem = expectProblem(await ask('Typo', 'activate'), 'transition_failed', /Did you mean "Probe"/);
    expect(problem.state).toBe('ErrorRegistering');
    expect((await server.feature('Typo')).error).toEqual(problem.error);

    server.write(plugin('Typo', { probes: 1 }));
    const cursor = await server.cursor();
    expectArrival(await ask('Typo', 'activate'), 'Active');
    expect(statesOf(await server.events(cursor), 'Typo')[0]).toBe('Registering');
  });

  it('is cleaned up by a request that aims lower', async () => {
    probe.fail('Abandoned.1 onLoading');
    expect((await ask('Abandoned', 'activate')).body.state).toBe('ErrorLoading');
    expectArrival(await ask('Abandoned', 'unload'), 'Installed');
    expect(probe.hooks('Abandoned').map((step) => step.split(' ')[1])).toEqual([
      'onRegistering',
      'onLoading',
      'onUnregistering',
    ]);
  });
});

describe('a feature', () => {
  it('has its definition files read afresh each time that it registers', async () => {
    await ask('Edited', 'register');
    server.write(plugin('Edited', { data: 'tags: [Fresh.Tag]' }));
    const hasTag = async () => (await server.read('/v1/tags')).items.some(({ name }) => name === 'Fresh.Tag');
    expect(await hasTag()).toBe(false);
    await ask('Edited', 'unload');
    expect((await ask('Edited', 'register')).body.actions).toEqual([]);
    expect(await hasTag()).toBe(true);
  });

  it('is found by its url, and a near name gets a hint', async () => {
    const { url } = await server.feature('Idle');
    expect((await server.feature(url)).name).toBe('Idle');
    expectProblem(await server.get('/v1/features/Climbr'), 'not_found', 'Did you mean "Climber"');
  });

  it('may be called __proto__', async () => {
    expectArrival(await ask('__proto__', 'load'), 'Loaded');
    const { items } = await server.read('/v1/changes?feature=__proto__');
    expect(Object.keys(items[0].after)).toEqual(['__proto__']);
    expectProblem(await server.get('/v1/features/constructor'), 'not_found');
  });

  it('is listed by name, by state and in pages', async () => {
    const all = (await server.read('/v1/features')).items;
    const names = all.map(({ name }) => name.toLowerCase());
    expect(names).toEqual(names.toSorted());
    const first = await server.read('/v1/features?limit=10');
    const rest = await server.read(`/v1/features?limit=10&page=${first.next}`);
    expect([[...first.items, ...rest.items], rest.next]).toEqual([all, undefined]);
    expect((await server.read('/v1/features?state=loaded')).items).toEqual(
      all.filter(({ state }) => state === 'Loaded'),
    );
  });

  it('is exported as CSV that a spreadsheet will not run', async () => {
    const reply = await server.get('/v1/features', { accept: 'text/csv' });
    expect(reply.headers['content-type']).toMatch(/^text\/csv/);
    expect(reply.text).toContain(`\r\nQuoted,'=1+1,"a, ""b""",`);
  });
});
