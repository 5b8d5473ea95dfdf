import { describe, expect, it } from 'vitest';
import { expectArrival, expectProblem, statesOf } from '../support/expectations.js';
import { plugin, plugins, Probe, probeCode } from '../support/probe.js';
import { sharedServer, until } from '../support/server.js';

const folderOf = (name) => `Plugins/GameFeatures/${name}`;
const broken = (name) => ({ [`${folderOf(name)}/${name}.uplugin`]: '{\n"Plugins": [' });

describe('a rescan', () => {
  const server = sharedServer({
    files: {
      ...probeCode(),
      ...plugins({
        Bystander: { at: 'Active' },
        Leaver: { probes: 1 },
        Tenant: { at: 'Registered', needs: ['House'] },
        House: { probes: 1 },
        Fragile: { at: 'Active' },
        Leaning: { at: 'Active', needs: ['Fragile'] },
        Hen: { needs: ['Egg'], at: 'Registered' },
        Egg: { needs: ['Hen'], at: 'Registered' },
        Growing: { at: 'Active' },
        Faulty: { data: 'nonsense: 1' },
        Follower: { probes: 1 },
        Pinned: { at: 'Loaded' },
        Banned: { at: 'Active', probes: 1 },
      }),
      ...broken('Stubborn'),
    },
  });
  const probe = new Probe(server);
  const rescan = (query = '') => server.post(`/v1/project/rescan${query}`);
  const ask = (name, verb) => server.post(`/v1/features/${name}/${verb}`);

  it('lists an added plugin, waits for it, and disturbs no other', async () => {
    const cursor = await server.cursor();
    server.write(plugin('Newcomer', { at: 'Active', needs: ['Bystander'] }));
    expectProblem(await server.get('/v1/features/Newcomer'), 'not_found');
    expect((await rescan()).body).toEqual({ added: ['Newcomer'], removed: [], reloaded: [] });
    expect((await server.feature('Newcomer')).state).toBe('Active');
    expect(statesOf(await server.events(cursor), 'Bystander')).toEqual([]);
  });

  it('tears a removed plugin down, and keeps its target for its return', async () => {
    await ask('Leaver', 'activate');
    server.write({ [folderOf('Leaver')]: null });
    expect((await rescan()).body.removed).toEqual(['Leaver']);
    expectProblem(await server.get('/v1/features/Leaver'), 'not_found');
    expect(probe.hooks('Leaver').at(-1)).toBe('Leaver.1 onUnregistering');
    expect((await server.read('/v1/changes?feature=Leaver')).items).toHaveLength(1);

    server.write(plugin('Leaver'));
    await rescan();
    expect((await server.feature('Leaver')).state).toBe('Active');
  });

  it('waits for what a removed plugin held to fall back', async () => {
    server.write({ [folderOf('Tenant')]: null });
    const release = probe.block('House.1 onUnregistering');
    expect((await rescan('?wait=0.2')).status).toBe(202);
    release();
    await server.reaches('House', 'Installed');
  });

  it('fails a feature whose descriptor broke, and brings it and its dependants back once healed', async () => {
    server.write(broken('Fragile'));
    await rescan();
    expect(await server.feature('Fragile')).toMatchObject({
      state: 'ErrorCheckingStatus',
      error: { message: expect.stringContaining('Fragile.uplugin:2') },
    });
    expect((await server.feature('Leaning')).state).toBe('ErrorWaitingForDependencies');

    server.write(plugin('Fragile', { at: 'Active' }));
    expect((await rescan()).body.reloaded).toEqual(['Fragile', 'Leaning']);
    expect((await server.read('/v1/features/Leaning')).state).toBe('Active');
  });

  it('does not keep a later retry from seeing that a descriptor has healed', async () => {
    await rescan();
    server.write(plugin('Stubborn'));
    expectArrival(await ask('Stubborn', 'activate'), 'Active');
  });

  it('is not needed to heal a cycle', async () => {
    expectProblem(await ask('Hen', 'activate'), 'transition_failed', 'Hen -> Egg -> Hen');
    server.write(plugin('Egg'));
    expectArrival(await ask('Hen', 'activate'), 'Active');
    expect((await server.feature('Egg')).state).toBe('Loaded');
  });

  it('does not leave a feature running without a dependency that it has gained', async () => {
    server.write(plugin('Growing', { at: 'Active', needs: ['Faulty'] }));
    expect((await rescan()).body.reloaded).toEqual(['Growing']);
    expect((await server.feature('Growing')).state).toBe('ErrorWaitingForDependencies');
  });

  it('moves a target with its descriptor until an operator has named one, and waits for that', async () => {
    await ask('Pinned', 'load');
    server.write(plugins({ Follower: { at: 'Active', probes: 1 }, Pinned: { at: 'Active' } }));
    const release = probe.block('Follower.1 onActivating');
    expect((await rescan('?wait=0.2')).status).toBe(202);
    release();
    await server.reaches('Follower', 'Active');
    expect((await server.feature('Pinned')).targetState).toBe('Loaded');
  });

  it('applies DisabledPlugins, and waits for that', async () => {
    const section = '[/Script/GameFeatures.GameFeaturesSubsystemSettings]';
    server.write({ 'Config/DefaultGame.ini': `${section}\n+DisabledPlugins=Banned\n` });
    const release = probe.block('Banned.1 onUnloading');
    expect((await rescan('?wait=0.2')).status).toBe(202);
    release();
    expect((await server.reaches('Banned', 'Installed')).allowed).toBe(false);
  });

  it('changes nothing when the project itself cannot be read', async () => {
    server.write({ 'Game.uproject': '{ "Plugins": [', ...plugin('Unseen') });
    expectProblem(await rescan(), 'invalid_project', 'Game.uproject');
    expectProblem(await server.get('/v1/features/Unseen'), 'not_found');
    server.write({ 'Game.uproject': null });
    expect((await rescan()).body.added).toEqual(['Unseen']);
  });
});

describe('a watched project', () => {
  const server = sharedServer({
    args: ['--watch'],
    files: plugins({
      Core: { at: 'Active', data: 'tags: [Old]' },
      Mode: { at: 'Active', needs: ['Core'] },
      Bystander: { at: 'Active' },
      Mended: { at: 'Active', data: 'nonsense: 1' },
    }),
  });

  it('reloads a saved feature and its dependants, and no other', async () => {
    const socket = await server.connect();
    await socket.subscribe();
    server.write({ [`${folderOf('Core')}/Content/Core.gameplay.yaml`]: 'tags: [New]' });
    await socket.receives(({ type, data }) => type === 'observer.activated' && data.feature === 'Mode');
    const tags = (await server.read('/v1/tags')).items.map(({ name }) => name);
    expect([tags.includes('Old'), tags.includes('New')]).toEqual([false, true]);
    expect(statesOf(socket.events, 'Bystander')).toEqual([]);
  });

  it('brings a failed feature up once its file is mended', async () => {
    expect((await server.feature('Mended')).state).toBe('ErrorRegistering');
    server.write(plugin('Mended', { at: 'Active', data: 'tags: [Mended]' }));
    await server.reaches('Mended', 'Active');
  });

  it('lists and unlists plugins as their folders come and go', async () => {
    server.write(plugin('Visitor', { at: 'Loaded' }));
    expect((await server.reaches('Visitor', 'Loaded')).targetState).toBe('Loaded');
    server.write({ [folderOf('Visitor')]: null });
    await until(async () => (await server.get('/v1/features/Visitor')).status === 404);
  });
});
