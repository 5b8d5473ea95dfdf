import { describe, expect, it } from 'vitest';
import { expectProblem } from '../support/expectations.js';
import { expectToBecome, desiredOf, inRing, report, send } from '../support/fleet.js';
import { plugin, plugins, Probe, probeCode } from '../support/probe.js';
import { sharedServer, startServer, until } from '../support/server.js';

const AUDIO = 'actions: [{ type: External, class: Audio }]';
const at = (feature, state, fields = {}) => ({ features: { [feature]: { state, ...fields } } });

describe('an agent', () => {
  const server = sharedServer({
    key: 'root-secret',
    args: ['--stale-agent-seconds', '1', '--max-agent-bytes', '4000'],
    files: {
      ...probeCode(),
      ...plugins({ Slow: { probes: 1 }, Pushed: { data: AUDIO }, Held: { at: 'Loaded' }, Other: {} }),
    },
  });

  it('keeps what a report leaves out, and replaces what it names', async () => {
    await report(server, 'a', {
      labels: { ring: 'main' },
      bootId: '1',
      ...at('slow', 'errorloading', { error: { code: 'x', message: 'y'.repeat(9000) } }),
    });
    expect((await server.read('/v1/agents/a')).features.Slow.error.message).toHaveLength(2000);
    await Promise.all([
      report(server, 'a', at('Slow', 'Loaded')),
      report(server, 'a', at('Unlisted', 'Active')),
    ]);
    await server.restart();

    const features = { Slow: { state: 'Loaded', error: null }, Unlisted: { state: 'Active' } };
    expect((await server.read('/v1/agents?labels=ring=main')).items).toMatchObject([
      { id: 'a', bootId: '1', features },
    ]);
    const many = Object.fromEntries(
      Array.from({ length: 100 }, (_, index) => [`F${index}`, { state: 'Loaded' }]),
    );
    expectProblem(await server.put('/v1/agents/a', { features: many }), 'too_large', '--max-agent-bytes');
    await server.delete('/v1/agents/a');
  });

  it('belongs to the key that registered it, until that key is deleted', async () => {
    const [first, second] = await Promise.all(
      ['one', 'two'].map((name) => send(server, 'POST', '/v1/keys', { name, role: 'server' })),
    );
    await report(server.as(first.key), 'mine');
    expectProblem(await server.as(second.key).put('/v1/agents/mine'), 'forbidden', 'another key');
    expectProblem(await server.as(second.key).delete('/v1/agents/mine'), 'forbidden');

    await server.delete(`/v1/keys/${first.id}`);
    await report(server.as(second.key), 'mine');
    expect((await server.delete('/v1/agents/mine')).status).toBe(204);
  });

  it('does not apply a repeated report over a later one', async () => {
    const first = () => server.put('/v1/agents/once', at('Other', 'Loaded'), { 'idempotency-key': 'k' });
    await Promise.all([first(), first()]);
    await report(server, 'once', at('Other', 'Active'));
    expect((await first()).status).toBe(200);
    expect((await server.read('/v1/agents/once')).features.Other.state).toBe('Active');
    await server.delete('/v1/agents/once');
  });

  it('goes stale when silent, and is then dropped', async () => {
    const socket = await server.connect();
    await socket.subscribe({ types: ['agent.*'] });
    await report(server, 'quiet', { ttlSeconds: 0.2 });
    await socket.receives(({ type }) => type === 'agent.removed');
    expect(socket.events.map(({ type }) => type)).toEqual([
      'agent.registered',
      'agent.stale',
      'agent.removed',
    ]);
    expectProblem(await server.get('/v1/agents/quiet/desired'), 'not_found', 'registers it');
  });

  it('hears of a raise only once this server is there, and is pending until then', async () => {
    const { version } = await report(server, 'waiter', at('Slow', 'Installed'));
    const unblock = new Probe(server).block('Slow.1 onActivating');
    const poll = server.read(`/v1/agents/waiter/desired?version=${version}&wait=60`);
    await server.post('/v1/features/Slow/activate?wait=0');
    await server.reaches('Slow', 'Activating');
    expect((await report(server, 'waiter')).version).toBe(version);
    expect(await server.read('/v1/features/Slow/rollout')).toMatchObject({ total: 1, pending: 1 });

    const landing = server.read('/v1/features/Slow/rollout?wait=60');
    unblock();
    expect((await poll).desired.Slow).toBe('Active');
    await report(server, 'waiter', at('Slow', 'Active'));
    expect(await landing).toMatchObject({ converged: 1, pending: 0, agents: [] });
    await server.delete('/v1/agents/waiter');
  });

  it('may hold a feature, unless it is denied', async () => {
    await report(server, 'holder', at('Held', 'Active', { held: true }));
    expect(await server.read('/v1/features/Held/rollout')).toMatchObject({
      held: 1,
      agents: [{ id: 'holder', desired: 'Loaded', state: 'Active' }],
    });
    await server.put('/v1/features/Held/kill-switch', { reason: 'crashes' });
    expect(await server.read('/v1/features/Held/rollout')).toMatchObject({ held: 0, pending: 1 });
  });

  it('is pushed on a socket only what changes for it, with the actions', async () => {
    const socket = await server.connect();
    const pushes = [];
    socket.raw.on('desired', (push) => pushes.push(push));
    expect(await socket.ask('follow', { agent: 's' })).toMatchObject({
      ok: false,
      error: { code: 'not_found' },
    });
    await socket.ask('report', { agent: 's' });
    await socket.ask('follow', { agent: 's' });
    await server.post('/v1/features/Pushed/activate', { scope: inRing('canary') });
    await server.post('/v1/features/Pushed/activate', { scope: inRing('canary', 'beta') });
    await socket.ask('report', { agent: 's', labels: { ring: 'beta' } });

    await until(() => pushes.at(-1)?.desired.Pushed === 'Active');
    expect(pushes.map(({ agent, desired }) => `${agent} ${desired.Pushed}`)).toEqual([
      's Installed',
      's Loaded',
      's Active',
    ]);
    expect([pushes[0].actions.Pushed, pushes[2].actions.Pushed]).toEqual([
      undefined,
      [{ type: 'External', class: 'Audio', properties: {} }],
    ]);
  });

  it('shares a socket with more agents than its queue holds, and all are pushed', async () => {
    const socket = await server.connect();
    const [ids, told] = [Array.from({ length: 600 }, (_, index) => `m${index}`), new Set()];
    socket.raw.on('desired', ({ agent, desired }) => desired.Other === 'Active' && told.add(agent));
    await Promise.all(
      ids.map((agent) => socket.ask('report', { agent }).then(() => socket.ask('follow', { agent }))),
    );
    await server.post('/v1/features/Other/activate');
    expect(await until(() => told.size === ids.length)).toBe(true);
  });
});

describe('what agents were told', () => {
  it('outlasts a restart with broken files, until an operator lowers it', async () => {
    const server = await startServer({
      files: plugins({
        Weather: {},
        Winter: { at: 'Active', activates: ['Weather'], data: AUDIO },
        Shop: { data: AUDIO },
      }),
    });
    await server.post('/v1/features/Shop/activate');
    const before = await report(server, 'a');
    expect(before.desired).toEqual({ Shop: 'Active', Weather: 'Active', Winter: 'Active' });

    server.write({
      'Plugins/GameFeatures/Winter/Winter.uplugin': '{ broken',
      ...plugin('Shop', { data: 'actions: [{ type: Nope }]' }),
    });
    await server.restart();
    expect([(await server.feature('Winter')).state, (await server.feature('Shop')).state]).toEqual([
      'ErrorCheckingStatus',
      'ErrorRegistering',
    ]);
    expect(await report(server, 'a')).toEqual(before);

    await server.put('/v1/features/Shop/target-state', { targetState: 'Registered' });
    await server.post('/v1/features/Shop/activate');
    expect((await desiredOf(server, 'a')).Shop).toBe('Registered');
  });

  it("never includes a world's hold", async () => {
    const server = await startServer({
      files: {
        ...plugins({ Mode: {} }),
        'Content/Modes.gameplay.yaml': 'experiences: { Duel: { features: [Mode] } }',
      },
    });
    await send(server, 'POST', '/v1/worlds', { experience: 'Duel' });
    await expectToBecome(server, '/v1/features/Mode', { state: 'Active' });
    expect((await report(server, 'a')).desired).toEqual({ Mode: 'Installed' });
  });
});
