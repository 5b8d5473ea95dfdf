import { describe, expect, it } from 'vitest';
import { expectProblem } from '../support/expectations.js';
import { desiredOf, report, send } from '../support/fleet.js';
import { plugins, Probe, probeCode } from '../support/probe.js';
import { sharedServer, until } from '../support/server.js';

const server = sharedServer({
  files: {
    ...probeCode(),
    ...plugins({
      Trading: {},
      Auctions: { activates: ['Trading'] },
      Stuck: { probes: 2 },
      Clingy: { probes: 1 },
      Banned: { at: 'Active' },
      Dormant: {},
    }),
  },
});
const kill = (feature, fields = {}) =>
  send(server, 'PUT', `/v1/features/${feature}/kill-switch`, { reason: 'dupes', ...fields });
const lift = (feature) => server.delete(`/v1/features/${feature}/kill-switch`);

describe('a kill switch', () => {
  it('takes dependants down with it, past pausers, a new policy and a restart', async () => {
    await server.post('/v1/features/Auctions/activate');
    await server.put('/v1/features/Trading/pausers/match', { timeoutSeconds: 600 });
    expect(await kill('Trading')).toMatchObject({
      allowed: false,
      killSwitch: { reason: 'dupes', by: 'local' },
    });
    await server.reaches('Trading', 'Installed');
    await server.put('/v1/policy', { rules: [{ match: '*', allow: true }] });
    await server.restart();

    expect(await server.feature('Auctions')).toMatchObject({
      state: 'Installed',
      targetState: 'Active',
      killSwitch: null,
    });
    expect(await report(server, 'a')).toMatchObject({
      desired: { Trading: 'Loaded', Auctions: 'Loaded' },
      denied: ['Trading', 'Auctions'],
    });
    expectProblem(await server.post('/v1/features/Trading/load'), 'policy_denied', 'dupes');
    expectProblem(await lift('Auctions'), 'not_found', 'it needs Trading');

    expect((await lift('Trading')).status).toBe(204);
    expect(await report(server, 'a')).toMatchObject({ desired: { Auctions: 'Active' }, denied: [] });
  });

  it('abandons the hook that is pending, and undoes those that finished', async () => {
    const probe = new Probe(server);
    probe.block('Stuck.2 onActivating');
    await server.post('/v1/features/Stuck/activate?wait=0');
    await server.reaches('Stuck', 'Activating');
    await until(() => probe.hooks('Stuck').includes('Stuck.2 onActivating'));
    await kill('Stuck');

    await server.reaches('Stuck', 'Installed');
    expect(probe.hooks('Stuck')).toEqual(
      expect.arrayContaining(['Stuck.2 onActivating aborted', 'Stuck.1 onDeactivating']),
    );
    expect(probe.hooks('Stuck')).not.toContain('Stuck.2 onDeactivating');
  });

  it('has left each world by its answer, even while a teardown hook hangs', async () => {
    await server.post('/v1/features/Clingy/activate');
    expect((await send(server, 'POST', '/v1/worlds', { id: 'w', clock: 'Manual' })).activeFeatures).toContain(
      'Clingy',
    );
    new Probe(server).block('Clingy.1 onDeactivating');

    expect((await server.put('/v1/features/Clingy/kill-switch?wait=0', { reason: 'x' })).status).toBe(202);
    expect((await server.read('/v1/worlds/w')).activeFeatures).not.toContain('Clingy');
  });

  it('raises nothing, and does not soften a denial by the policy', async () => {
    await server.put('/v1/policy', { rules: [{ match: 'Banned', allow: false }] });
    await report(server, 'b');
    await kill('Banned');
    await kill('Dormant');
    expect(await desiredOf(server, 'b')).toMatchObject({ Banned: 'Installed', Dormant: 'Installed' });
  });
});
