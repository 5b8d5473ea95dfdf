import { describe, expect, it } from 'vitest';
import { expectArrival, expectProblem, statesOf } from '../support/expectations.js';
import { plugin, plugins, Probe } from '../support/probe.js';
import { sharedServer, until } from '../support/server.js';
import { createWorld, gameFiles, giving, spawns } from '../support/worlds.js';

const NAMES = ['Held', 'Shared', 'Other', 'Frail', 'Banned', 'Paused', 'Timed', 'Slow', 'Picky', 'Base'];
const dataOf = (name) =>
  giving(`${name}Part`, {
    actions: [
      { type: 'Probe', id: `${name}.1` },
      { type: 'Step', id: name },
    ],
  });
const placing = (id) =>
  plugin('Coded', {
    data: 'actions: [{ type: Place }]',
    code: `export default ({ addAction }) => addAction({ name: 'Place',
      apply: (_, world) => void world.run({ type: 'spawnActor', id: '${id}', class: 'Pawn' }) });`,
  });
const sided = [
  { id: 'sign', class: 'Pawn', server: false },
  { id: 'rule', class: 'Pawn', client: false },
];
const server = sharedServer({
  files: {
    ...gameFiles({
      experiences: {
        ...Object.fromEntries(NAMES.map((name) => [name, { features: [name] }])),
        Both: { features: ['Shared', 'Other'] },
        Sided: { actions: [{ type: 'AddActors', actors: sided }] },
      },
    }),
    ...plugins(Object.fromEntries(NAMES.map((name) => [name, { data: dataOf(name) }]))),
    ...plugins({
      Top: { activates: ['Base'] },
      Mode: { data: giving('ModePart', { experiences: { Own: { features: ['Mode'] } } }) },
    }),
    ...placing('first'),
  },
});
const probe = new Probe(server);
const ask = (name, verb) => server.post(`/v1/features/${name}/${verb}`);
const pause = (name, timeoutSeconds) => server.put(`/v1/features/${name}/pausers/p`, { timeoutSeconds });

describe('an experience', () => {
  it('holds its features for its own world alone, until that is deleted', async () => {
    const [other, cursor] = [await createWorld(server, 'bystander'), await server.cursor()];
    const world = await createWorld(server, 'holder', { experience: 'held', durable: false });
    expect(statesOf(await server.events(cursor), 'Held').at(-1)).toBe('Active');
    expect([await world.features(), await other.features()]).toEqual([['Held'], []]);
    expect((await ask('Held', 'unload')).body).toMatchObject({
      state: 'Active',
      targetState: 'Installed',
      holders: [{ kind: 'world', name: 'holder', state: 'Active' }],
    });
    await world.delete();
    await server.reaches('Held', 'Installed');
  });

  it('is switched without a blink of what both need', async () => {
    const world = await createWorld(server, 'switcher', { experience: 'Both' });
    await world.spawn('a');
    expect((await world.choose('Shared')).body.activeFeatures).toEqual(['Shared']);
    await server.reaches('Other', 'Installed');
    expect((await world.events({ types: 'component.removed' })).map(({ data }) => data.name)).toEqual([
      'OtherPart',
    ]);
    expect(probe.hooks('Shared')).not.toContain('Shared.1 onDeactivating');
  });

  it('that fails leaves no world, or the old experience, and can be tried again', async () => {
    const mend = probe.fail('Frail.1 onActivating');
    const make = () =>
      server.post('/v1/worlds', { id: 'frail', experience: 'Frail' }, { 'idempotency-key': 'frail' });
    expectProblem(await make(), 'experience_failed', 'told to fail');
    expectProblem(await server.get('/v1/worlds/frail'), 'not_found');
    expect((await server.reaches('Frail', 'Installed')).holders).toEqual([]);

    const world = await createWorld(server, 'steady', { experience: 'Shared' });
    expectProblem(await world.choose('Frail'), 'experience_failed');
    expect(await world.read()).toMatchObject({
      activeFeatures: ['Shared'],
      experience: { name: 'Shared', state: 'Loaded' },
    });
    mend();
    expect((await world.choose('Frail')).body.activeFeatures).toEqual(['Frail']);
    expect((await make()).status).toBe(201);
  });

  it('does not keep earlier writes waiting while its features rise', async () => {
    const [world, socket] = [await createWorld(server, 'patient'), await server.connect()];
    const open = probe.block('Slow.1 onLoading');
    const send = (command) => socket.ask('commands', { world: world.id, commands: [command] });
    const earlier = spawns(5).map(send);
    const choosing = send({ type: 'setExperience', experience: 'Slow' });
    await Promise.all(earlier);
    expect((await world.read()).actorCount).toBe(5);
    open();
    expect((await choosing).results[0].value.activeFeatures).toEqual(['Slow']);
  });

  it('loses a feature that is denied, past its pauser, and gets it back', async () => {
    const world = await createWorld(server, 'banned', { experience: 'Banned' });
    await world.spawn('a');
    await pause('Banned', 600);
    await server.put('/v1/policy', { rules: [{ match: 'Banned', allow: false, reason: 'not today' }] });
    expect(await world.components('a')).toEqual([]);
    expectProblem(
      await server.post('/v1/worlds', { experience: 'Banned' }),
      'experience_failed',
      'not today',
    );
    await server.put('/v1/policy', {});
    expect(await world.components('a')).toEqual(['BannedPart']);
  });

  it('of a feature can be chosen once that is registered', async () => {
    expectProblem(await server.post('/v1/worlds', { experience: 'Own' }), 'unknown_reference');
    await ask('Mode', 'register');
    const world = await createWorld(server, 'own', { experience: 'Own' });
    await ask('Mode', 'unload');
    expect(await world.read()).toMatchObject({ activeFeatures: ['Mode'], experience: { name: 'Own' } });
  });

  it("follows its world's net mode and the policy's loading mode", async () => {
    const both = await createWorld(server, 'both', { experience: 'Sided' });
    const client = await createWorld(server, 'client', { experience: 'Sided', netMode: 'Client' });
    const placed = async () => [await both.actorIds(), await client.actorIds()];
    await server.put('/v1/policy', { loadingMode: { client: false, server: true } });
    expect(await placed()).toEqual([['rule'], []]);
    await server.put('/v1/policy', {});
    expect(await placed()).toEqual([['rule', 'sign'], ['sign']]);
  });
});

describe('a pauser', () => {
  it('delays a removal from one world while another holds the machine Active', async () => {
    const holder = await createWorld(server, 'paused-holder', { experience: 'Paused' });
    const world = await createWorld(server, 'paused');
    await ask('Paused', 'activate');
    await pause('Paused', 600);
    expect(await ask('Paused', 'deactivate?wait=0.2')).toMatchObject({
      status: 202,
      body: { state: 'Active' },
    });
    expect(await world.features()).toEqual(['Paused']);
    const arriving = ask('Paused', 'deactivate');
    await server.delete('/v1/features/Paused/pausers/p');
    expectArrival(await arriving, 'Active', 'Loaded');
    expect([await world.features(), await holder.features()]).toEqual([[], ['Paused']]);
  });

  it('runs down only from when such a removal is due', async () => {
    await createWorld(server, 'timed-holder', { experience: 'Timed' });
    const world = await createWorld(server, 'timed', { experience: 'Timed' });
    await pause('Timed', 0);
    await world.spawn('a');
    expect((await server.feature('Timed')).pausers).toHaveLength(1);
    await world.choose(null);
    await until(async () => (await world.features()).length === 0);
    expect(await server.feature('Timed')).toMatchObject({ state: 'Active', pausers: [] });
  });

  it('runs down when a hold turns back a machine that was about to deactivate', async () => {
    const world = await createWorld(server, 'turned');
    await ask('Top', 'activate');
    await pause('Base', 0);
    await pause('Top', 600);
    await ask('Top', 'deactivate?wait=0');
    await server.reaches('Top', 'Deactivating');
    expect(await world.features()).toEqual(['Base', 'Top']);
    await createWorld(server, 'turner', { experience: 'Base' });
    await server.delete('/v1/features/Top/pausers/p');
    await until(async () => (await world.features()).length === 0);
    expect(await server.feature('Base')).toMatchObject({ state: 'Active', pausers: [] });
  });
});

describe('an action in a world', () => {
  it('that fails is undone there alone, listed, and tried again by the next request', async () => {
    const [bad, good] = [await createWorld(server, 'bad'), await createWorld(server, 'good')];
    for (const world of [bad, good]) await world.spawn('a');
    const mend = probe.fail('Picky in bad');
    expect((await ask('Picky', 'activate')).body).toMatchObject({
      state: 'Active',
      worldErrors: [{ world: 'bad', error: { message: expect.stringContaining('told to fail') } }],
    });
    expect([await bad.components('a'), await good.components('a')]).toEqual([[], ['PickyPart']]);
    mend();
    expect((await ask('Picky', 'activate')).body.worldErrors).toEqual([]);
    expect(await bad.components('a')).toEqual(['PickyPart']);
  });

  it("runs a feature's code as it was at its latest load", async () => {
    const world = await createWorld(server, 'coded');
    await ask('Coded', 'activate');
    expect(await world.actorIds()).toEqual(['first']);
    server.write(placing('second'));
    await ask('Coded', 'unload');
    expect(await world.actorIds()).toEqual([]);
    await ask('Coded', 'activate');
    expect(await world.actorIds()).toEqual(['second']);
  });
});
