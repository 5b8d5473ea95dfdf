import { afterEach, describe, expect, it } from 'vitest';
import { expectProblem } from '../support/expectations.js';
import {
  expectToBecome,
  confirm,
  desiredOf,
  inRing,
  inSeconds,
  report,
  send,
  trailOf,
} from '../support/fleet.js';
import { plugins, Probe, probeCode } from '../support/probe.js';
import { sharedServer, until } from '../support/server.js';

const NAMES = ['Added', 'Tolerant', 'Silent', 'Kept', 'Paused', 'Killed', 'Soaked', 'Later'];
const server = sharedServer({
  files: {
    ...probeCode(),
    ...plugins({
      ...Object.fromEntries(NAMES.map((name) => [name, {}])),
      Brittle: { probes: 1 },
      Base: {},
      Top: { needs: ['Base'] },
    }),
  },
});
const CANARY_FIRST = [{ scope: inRing('canary') }, {}];
const start = async (feature, fields = {}) =>
  `/v1/rollouts/${(await send(server, 'POST', '/v1/rollouts', { feature, waves: CANARY_FIRST, ...fields })).id}`;
const join = (id, ring, fields = {}) => report(server, id, { labels: { ring }, bootId: '1', ...fields });
const fail = (id, feature) => report(server, id, { features: { [feature]: { state: 'ErrorLoading' } } });

afterEach(async () => {
  for (const { id } of (await server.read('/v1/agents')).items) await server.delete(`/v1/agents/${id}`);
});

describe('a rollout', () => {
  it('adds its waves up, and waits for a wave that has no agents', async () => {
    await join('a', 'canary');
    await join('c', 'main');
    const path = await start('Added', { waves: [{ scope: inRing('canary') }, { scope: inRing('beta') }] });
    await confirm(server, 'a', 'Added');
    await expectToBecome(server, path, { wave: 1, waitingFor: 'an agent of this wave to report Active' });

    await join('b', 'beta');
    await confirm(server, 'b', 'Added');
    await expectToBecome(server, path, { status: 'Done', failures: 0, waitingFor: null });
    expect([(await desiredOf(server, 'a')).Added, (await desiredOf(server, 'c')).Added]).toEqual([
      'Active',
      'Loaded',
    ]);
    expect((await server.feature('Added')).scope).toEqual({ anyOf: [inRing('canary'), inRing('beta')] });
  });

  it('has the target to itself, against cascades and schedules too, until it is aborted', async () => {
    const path = await start('Top');
    expectProblem(await server.post('/v1/features/Base/unload', { cascade: true }), 'rollout_in_progress');
    expectProblem(await server.post('/v1/rollouts', { feature: 'top', waves: [{}] }), 'rollout_in_progress');
    await send(server, 'POST', '/v1/schedules', {
      id: 'rival',
      targets: { Top: 'Loaded' },
      at: inSeconds(0),
    });
    await expectToBecome(server, '/v1/schedules/rival', {
      status: 'Failed',
      error: { code: 'rollout_in_progress' },
    });

    expect(await send(server, 'POST', `${path}/abort`)).toMatchObject({ status: 'Aborted' });
    expectProblem(await server.post(`${path}/resume`), 'rollout_ended');
    expect(await server.feature('Top')).toMatchObject({ targetState: 'Active', scope: inRing('canary') });
    await send(server, 'POST', '/v1/features/Top/deactivate');
  });

  it('goes on past the failures that it may have, counting each agent once', async () => {
    await Promise.all([join('a', 'canary'), join('b', 'canary'), join('c', 'main')]);
    const path = await start('Tolerant', { maxFailures: 1 });
    await fail('a', 'Tolerant');
    await report(server, 'a', { bootId: '2' });
    await report(server, 'c', { bootId: '2' });
    await confirm(server, 'b', 'Tolerant');
    await expectToBecome(server, path, { status: 'Running', wave: 1, failures: 1 });

    await report(server, 'b', { bootId: '2' });
    await expectToBecome(server, path, {
      status: 'Halted',
      failedAgents: [{ agent: 'a' }, { agent: 'b', error: { code: 'agent_restarted' } }],
    });
  });

  it('counts a member that goes stale, but not one that was gone before or leaves properly', async () => {
    await join('dead', 'canary', { ttlSeconds: 0.05 });
    await expectToBecome(server, '/v1/agents/dead', { stale: true });
    await Promise.all([join('leaver', 'canary'), join('a', 'canary')]);
    const path = await start('Silent');
    await server.delete('/v1/agents/leaver');
    await report(server, 'a', { ttlSeconds: 0.05 });
    await expectToBecome(server, path, {
      status: 'Halted',
      failures: 1,
      failedAgents: [{ agent: 'a', error: { code: 'agent_stale' } }],
    });
  });

  it('takes the feature from no one who had it, and reverts to that scope', async () => {
    await Promise.all([join('a', 'canary'), join('old', 'staff')]);
    await server.post('/v1/features/Kept/activate', { scope: inRing('staff') });
    const path = await start('Kept', { onFailure: 'revert' });
    expect((await desiredOf(server, 'old')).Kept).toBe('Active');
    await fail('a', 'Kept');
    await expectToBecome(server, path, { status: 'Reverted' });
    expect(await server.feature('Kept')).toMatchObject({ targetState: 'Active', scope: inRing('staff') });
  });

  it('fails when this server cannot activate the feature', async () => {
    new Probe(server).fail('Brittle.1 onActivating');
    await expectToBecome(server, await start('Brittle', { id: 'b', onFailure: 'Revert' }), {
      status: 'Reverted',
      error: { code: 'transition_failed' },
    });
    expect(await trailOf(server, 'Brittle')).toEqual(['rollout:b Active', 'rollout:b Installed']);
  });

  it.each([
    ['Paused', (path) => server.post(`${path}/pause`), (path) => server.post(`${path}/resume`), 'resume'],
    [
      'Killed',
      () => server.put('/v1/features/Killed/kill-switch', { reason: 'no' }),
      () => server.delete('/v1/features/Killed/kill-switch'),
      'kill switch',
    ],
  ])('stands still while it is %s', async (feature, stop, goOn, cause) => {
    await join('a', 'canary');
    const path = await start(feature);
    await stop(path);
    await report(server, 'a', { features: { [feature]: { state: 'Active' } } });
    await server.restart();
    expect(await server.read(path)).toMatchObject({ wave: 0, waitingFor: expect.stringContaining(cause) });
    await goOn(path);
    await expectToBecome(server, path, { status: 'Done' });
  });

  it('starts its soak again for a newcomer, and keeps it over a restart', async () => {
    await join('a', 'canary');
    const path = await start('Soaked', { waves: [{ soakSeconds: 1000 }] });
    const leftSeconds = async () => Number.parseInt((await server.read(path)).waitingFor);
    await confirm(server, 'a', 'Soaked');
    await until(async () => (await leftSeconds()) <= 997);
    await server.restart();
    expect(await leftSeconds()).toBeLessThan(1000);

    const joinedAtMs = Date.now();
    await join('b', 'main', { features: { Soaked: { state: 'Active' } } });
    expect(await leftSeconds()).toBeGreaterThanOrEqual(1000 - (Date.now() - joinedAtMs) / 1000);
  });

  it('locks the target while it waits for its time, and refuses an ambiguous one', async () => {
    const body = { feature: 'Later', waves: [{}], at: '2040-10-28T02:30', timeZone: 'Europe/Berlin' };
    expectProblem(await server.post('/v1/rollouts', body), 'invalid_request', 'comes twice');
    const path = await start('Later', { ...body, at: '2040-12-01T18:00' });
    expect(await server.read(path)).toMatchObject({
      status: 'Pending',
      startsAt: '2040-12-01T17:00:00.000Z',
    });
    expectProblem(await server.post('/v1/features/Later/load'), 'rollout_in_progress');
    expect(await trailOf(server, 'Later')).toEqual([]);
  });
});
