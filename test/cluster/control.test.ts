import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { addBundle, BundleHost, foldersOf } from '../support/bundles.js';
import { sharedCluster } from '../support/cluster.js';
import { storedText } from '../support/database.js';
import { expectArrival, expectNoGap, expectProblem, statesOf } from '../support/expectations.js';
import { confirm, desiredOf, expectToBecome, inSeconds, report, send, trailOf } from '../support/fleet.js';
import { plugin, plugins, Probe, probeCode } from '../support/probe.js';
import { until } from '../support/server.js';

const NAMES = ['Door', 'Flaky', 'Paused', 'Killed', 'Denied', 'Rolled', 'Timed', 'Busy', 'Once', 'Reborn'];
const cluster = sharedCluster(3, {
  key: 'the-admin-key',
  files: { ...probeCode(), ...plugins(Object.fromEntries(NAMES.map((name) => [name, { probes: 1 }]))) },
});
const { servers } = cluster;
const onEach = (read) => Promise.all(servers.map(read));

it('is described alike by every process', async () => {
  const views = await onEach((server) => server.read('/v1/cluster'));
  const [{ self: leader, projectHash }] = views;
  for (const view of views)
    expect(view).toMatchObject({ database: 'postgres', leader, term: 1, projectHash, leaseSeconds: 10 });
  expect(views[2].processes.map(({ url, status }) => `${url} ${status}`).sort()).toEqual(
    servers.map(({ url }) => `${url} Serving`).sort(),
  );
  expect((await servers[0].get('/metrics')).text).toContain('gameplane_cluster_leader 1');
  expect((await servers[1].get('/metrics')).text).toContain('gameplane_cluster_leader 0');
});

describe('a write to one process', () => {
  it('can be read at once on any, with the same events under the same cursors', async () => {
    const cursor = await servers[2].cursor();
    const socket = await servers[0].connect();
    await socket.subscribe({ after: cursor });
    for (const [index, targetState] of ['Active', 'Registered', 'Active', 'Loaded', 'Active'].entries()) {
      const reply = await servers[(index + 1) % 3].put('/v1/features/Door/target-state', { targetState });
      expectArrival(reply, targetState);
      expect(await onEach((server) => server.feature('Door'))).toEqual(servers.map(() => reply.body));
    }
    const [events, ...others] = await onEach((server) => server.events(cursor));
    expect(others).toEqual([events, events]);
    expectNoGap(events);
    await until(() => socket.events.length === events.length);
    expect(socket.events).toEqual(events);
  });

  it('runs hooks on the leader alone', () => {
    expect(new Probe(servers[0]).hooks('Door')).toContain('Door.1 onActivated');
    expect(servers.slice(1).filter(({ folder }) => existsSync(join(folder, 'journal')))).toEqual([]);
  });

  it('takes its turn with those of the others', async () => {
    const cursor = await servers[0].cursor();
    const replies = await Promise.all(
      Array.from({ length: 60 }, (_, index) =>
        servers[index % 3].post('/v1/changes?wait=0', {
          targets: { Busy: 'Active' },
          scope: { labels: { n: [`${index}`] } },
        }),
      ),
    );
    const changes = replies.map(({ body }) => body).sort((a, b) => a.id - b.id);
    expect(new Set(changes.map(({ id }) => id)).size).toBe(60);
    expect(changes.slice(1).map(({ before }) => before)).toEqual(
      changes.slice(0, -1).map(({ after }) => after),
    );
    expectNoGap(await servers[1].events(cursor));
  });

  it('is done once, however many processes are sent its key, and honours an ETag from another', async () => {
    const replies = await onEach((server) =>
      server.post('/v1/changes', { targets: { Once: 'Loaded' } }, { 'idempotency-key': 'once' }),
    );
    expect(new Set(replies.map(({ body }) => body.id)).size).toBe(1);
    const { etag } = (await servers[1].get('/v1/features/Once')).headers;
    const raced = await onEach((server) =>
      server.post('/v1/features/Once/activate', {}, { 'if-match': etag }),
    );
    expect(raced.map(({ status }) => status).sort((a, b) => a - b)).toEqual([200, 412, 412]);
  });

  it("reports the leader's failure, and has it tried again", async () => {
    const mend = new Probe(servers[0]).fail('Flaky.1 onLoading');
    const cursor = await servers[0].cursor();
    for (const server of servers)
      expectProblem(await server.post('/v1/features/Flaky/activate'), 'transition_failed', 'told to fail');
    expect(
      statesOf(await servers[2].events(cursor), 'Flaky').filter((state) => state === 'ErrorLoading'),
    ).toHaveLength(3);
    mend();
    expectArrival(await servers[2].post('/v1/features/Flaky/activate'), 'Active');
  });

  it('pauses a deactivation that another has asked for', async () => {
    await servers[0].post('/v1/features/Paused/activate');
    for (const [tag, timeoutSeconds] of [
      ['long', 600],
      ['short', 0.2],
    ])
      await send(servers[1], 'PUT', `/v1/features/Paused/pausers/${tag}`, { timeoutSeconds });
    expect((await servers[2].post('/v1/features/Paused/deactivate?wait=0')).status).toBe(202);
    await expectToBecome(servers[2], '/v1/features/Paused', {
      state: 'Deactivating',
      pausers: [{ tag: 'long' }],
    });
    const deactivating = servers[1].post('/v1/features/Paused/deactivate');
    await send(servers[2], 'PUT', '/v1/features/Paused/pausers/long', { timeoutSeconds: 0.5 });
    expect((await deactivating).body).toMatchObject({ state: 'Loaded', pausers: [] });
  });

  it('has every process read a descriptor afresh when the leader does', async () => {
    await send(servers[1], 'POST', '/v1/features/Reborn/terminate');
    for (const server of servers) server.write(plugin('Reborn', { descriptor: { VersionName: '2.0' } }));
    await send(servers[0], 'POST', '/v1/features/Reborn/load');
    expect(await onEach((server) => server.feature('Reborn'))).toMatchObject(
      servers.map(() => ({ version: '2.0' })),
    );
  });

  it('kills or denies a feature for the agents of every process', async () => {
    await servers[0].post('/v1/changes', { targets: { Killed: 'Active', Denied: 'Active' } });
    await report(servers[0], 'listener');
    await send(servers[1], 'PUT', '/v1/features/Killed/kill-switch', { reason: 'It crashes' });
    await send(servers[2], 'PUT', '/v1/policy', { rules: [{ match: 'Denied', allow: false }] });
    for (const server of servers)
      expect(await desiredOf(server, 'listener')).toMatchObject({ Killed: 'Loaded', Denied: 'Installed' });
    await send(servers[2], 'DELETE', '/v1/features/Killed/kill-switch');
    expect(await desiredOf(servers[1], 'listener')).toMatchObject({ Killed: 'Active' });
    await send(servers[2], 'DELETE', '/v1/agents/listener');
  });

  it('makes a key that all know, and closes its sockets on all when it is deleted', async () => {
    const { id, key } = await send(servers[1], 'POST', '/v1/keys', { name: 'with\0nul', role: 'viewer' });
    const socket = await servers[2].as(key).connect();
    expect(await storedText(cluster.db)).not.toContain(key);
    await send(servers[0], 'DELETE', `/v1/keys/${id}`);
    expectProblem(await servers[1].as(key).get('/v1/features'), 'unauthenticated');
    expect(await socket.closed()).toBe('io server disconnect');
  });
});

describe('the leader', () => {
  it('hears of heartbeats that other processes take, and of their end', async () => {
    const cursor = await servers[0].cursor();
    for (let beat = 0; beat < 20; beat += 1) {
      await report(servers[1 + (beat % 2)], 'far', { ttlSeconds: 3 });
      await sleep(200);
    }
    expect(await servers[0].events(cursor, { types: 'agent.stale' })).toEqual([]);
    await expectToBecome(servers[1], '/v1/agents/far', { stale: true });
    expect(await servers[2].events(cursor, { types: 'agent.stale' })).toHaveLength(1);
    await send(servers[2], 'DELETE', '/v1/agents/far');
  });

  it('drives a rollout and fires a schedule that others were given', async () => {
    await report(servers[1], 'canary');
    await send(servers[2], 'POST', '/v1/rollouts', { id: 'r', feature: 'Rolled', waves: [{}] });
    await send(servers[1], 'POST', '/v1/schedules', {
      id: 's',
      targets: { Timed: 'Active' },
      at: inSeconds(0.5),
      durationSeconds: 1,
    });
    await confirm(servers[2], 'canary', 'Rolled');
    await expectToBecome(servers[1], '/v1/rollouts/r', { status: 'Done' });
    await expectToBecome(servers[2], '/v1/schedules/s', { status: 'Done' });
    expect(await trailOf(servers[0], 'Timed')).toEqual(['schedule:s Active', 'schedule:s Installed']);
  });
});

it('has every process download a bundle for itself, and delete it again', async () => {
  const host = await BundleHost.trustedBy(servers[1]);
  await addBundle(servers[2], host.offer('Spring'));
  expectArrival(await servers[1].post('/v1/features/Spring/activate'), 'Active');
  for (const server of servers)
    await until(async () => (await server.get('/v1/tags')).text.includes('Spring'));
  expect(host.requests).toEqual(['/Spring', '/Spring', '/Spring']);

  expectArrival(await servers[2].post('/v1/features/Spring/uninstall'), 'Uninstalled');
  await until(() => servers.every((server) => foldersOf(server, 'Spring').length === 0));
  await send(servers[1], 'DELETE', '/v1/features/Spring');
  for (const server of servers) expectProblem(await server.get('/v1/features/Spring'), 'not_found');
});
