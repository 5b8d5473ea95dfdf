import { expect, it } from 'vitest';
import { leaderAmong, processOf, startCluster, via, worldOn } from '../support/cluster.js';
import { query } from '../support/database.js';
import { expectArrival, expectNoGap, expectProblem, statesOf } from '../support/expectations.js';
import { desiredOf, expectToBecome, inSeconds, report, send, trailOf } from '../support/fleet.js';
import { playerOf } from '../support/players.js';
import { plugins, Probe } from '../support/probe.js';
import { until } from '../support/server.js';
import { gameFiles, giving } from '../support/worlds.js';

const files = {
  ...gameFiles({ experiences: { Cave: { features: ['Torch'] } } }),
  ...plugins({
    Hat: { at: 'Active', data: giving('HatPart') },
    Torch: { data: giving('TorchPart') },
    Door: { probes: 1 },
    Timed: {},
  }),
};
const SHORT_LEASE = ['--lease-seconds', '4'];

it('after SIGKILL, another finishes the step that the leader was on, and loads its durable worlds', async () => {
  const [doomed, heir] = (await startCluster(2, { files })).servers;
  const [stayed, moved, lost] = [
    await worldOn(heir, 'stayed'),
    await worldOn(doomed, 'moved', { experience: 'Cave', record: true }),
    await worldOn(doomed, 'lost', { durable: false }),
  ];
  for (const world of [stayed, moved])
    await world.post('/actors', { id: 'ada', class: 'Hero' }, { 'idempotency-key': world.id });
  const player = await playerOf(heir, moved, 'ada');
  const [cursor, socket] = [await heir.cursor(), await player.client.connect()];
  await socket.subscribe({ stream: moved.stream });
  const ended = new Promise((resolve) => socket.raw.once('unsubscribed', resolve));
  const stayedCursor = (await heir.read(`/v1/events?stream=${stayed.stream}`)).cursor;
  new Probe(doomed).block('Door.1 onActivating');
  const activating = heir.post('/v1/features/Door/activate?wait=60');
  await heir.reaches('Door', 'Activating');

  await doomed.kill();

  expect((await via(heir, moved).get()).status).toBe(503);
  expectArrival(await activating, 'Active');
  expect(new Probe(heir).hooks('Door')).toEqual(['Door.1 onActivating', 'Door.1 onActivated']);
  expect(await ended).toMatchObject({ error: { code: 'cursor_expired' } });
  await via(heir, moved).running();
  expect((await via(heir, moved).components('ada')).sort()).toEqual(['HatPart', 'TorchPart']);
  expect(
    (await via(heir, moved).post('/actors', { id: 'ada', class: 'Hero' }, { 'idempotency-key': moved.id }))
      .status,
  ).toBe(201);
  expect(await socket.subscribe({ stream: moved.stream })).toMatchObject({ ok: true });
  await until(async () => (await via(heir, lost).get()).status === 404);
  expect(await heir.read(`${moved.path}/recording`)).toMatchObject({ endedAt: null });

  const events = await heir.events(cursor);
  expectNoGap(events);
  expect([statesOf(events, 'Hat'), statesOf(events, 'Torch')]).toEqual([[], []]);
  expect(await stayed.events({}, stayedCursor)).toMatchObject([
    { type: 'feature.applied', data: { feature: 'Door' } },
  ]);
  expect(await heir.read('/v1/cluster')).toMatchObject({
    term: 2,
    worldsWithoutOwner: 0,
    processes: [{ url: heir.url }],
  });
});

it('a leader that froze past its lease does no harm when it wakes, and joins again', async () => {
  const [frozen, heir] = (await startCluster(2, { files, args: SHORT_LEASE })).servers;
  const world = await worldOn(frozen, 'thawed', { clock: 'Realtime' });
  await world.spawn('ada', 'Hero', { velocity: { x: 1 } });
  await report(heir, 'agent');
  await send(heir, 'POST', '/v1/schedules', { id: 'due', targets: { Timed: 'Active' }, at: inSeconds(2) });
  const socket = await frozen.connect();
  await socket.subscribe({ stream: world.stream });
  const ended = new Promise((resolve) => socket.raw.once('unsubscribed', resolve));

  frozen.program.freeze();
  const [unanswered, late] = [via(heir, world).spawn('unanswered'), world.spawn('late')];
  // The kill switch needs no leader.
  await send(heir, 'PUT', '/v1/features/Hat/kill-switch?wait=0', { reason: 'It crashes' });
  expect(await desiredOf(heir, 'agent')).toMatchObject({ Hat: 'Loaded' });

  expectProblem(await unanswered, 'owner_unreachable');
  await via(heir, world).running();
  await via(heir, world).spawn('bo');
  await expectToBecome(heir, '/v1/schedules/due', { status: 'Done' });
  frozen.program.thaw();

  expect(await ended).toMatchObject({ error: { code: 'cursor_expired' } });
  await until(async () => (await processOf(frozen)).status === 'Serving');
  const acknowledged = (await late).status === 201 ? ['late'] : [];
  expect((await world.actorIds()).sort()).toEqual(['ada', 'bo', ...acknowledged]);
  expect(await trailOf(frozen, 'Timed')).toEqual(['schedule:due Active']);
  expect(await frozen.events(undefined, { types: 'schedule.started' })).toHaveLength(1);
  expect(await leaderAmong([frozen, heir])).toBe(heir);
  expectArrival(await frozen.post('/v1/features/Door/activate'), 'Active');
});

it('stores nothing under a fence or a term that has been raised, even unannounced', async () => {
  const cluster = await startCluster(1, { files });
  const [server] = cluster.servers;
  const world = await worldOn(server, 'fenced');
  await query(cluster.db, 'UPDATE world_fences SET fence = fence + 1');
  expectProblem(await world.spawn('refused'), 'not_ready', 'moving');
  expect(await query(cluster.db, "SELECT key FROM world_records WHERE key LIKE '%refused%'")).toEqual([]);

  const release = new Probe(server).block('Door.1 onLoading');
  await server.post('/v1/features/Door/load?wait=0');
  await until(() => new Probe(server).hooks('Door').includes('Door.1 onLoading'));
  await server.cursor();
  await query(cluster.db, 'UPDATE control SET term = term + 1');
  release();
  await expectToBecome(server, '/v1/cluster', { term: 3 });
  expectArrival(await server.post('/v1/features/Door/load'), 'Loaded');
  // Its first run ended under the old term, so only the second counts.
  expect(new Probe(server).hooks('Door').filter((hook) => hook.endsWith('onLoading'))).toHaveLength(2);
  expect(statesOf(await server.events(), 'Door').filter((state) => state === 'Loaded')).toHaveLength(1);
});

it('on SIGTERM, hands over the lead and its worlds with all their progress, and needs no lease to pass', async () => {
  const [leaver, heir] = (await startCluster(2, { files, args: ['--lease-seconds', '600'] })).servers;
  const world = await worldOn(leaver, 'handed', { clock: 'Realtime' });
  await world.spawn('ada', 'Hero', { velocity: { x: 100 } });
  const { location } = await until(async () => {
    const actor = await world.read('/actors/ada');
    return actor.location.x > 20 && actor;
  });

  expect(await leaver.stop()).toBe(0);

  expect(await heir.read('/v1/cluster')).toMatchObject({
    worldsWithoutOwner: 0,
    processes: [{ url: heir.url }],
  });
  const [{ data }] = await query(
    heir.db,
    `SELECT data FROM world_records WHERE world = '${world.id}' AND key = 'actors:ada'`,
  );
  expect(JSON.parse(data).location.x).toBeGreaterThanOrEqual(location.x);
  await via(heir, world).running();
  expectArrival(await heir.post('/v1/features/Door/activate'), 'Active');
});

it('a process that has missed more than the journal keeps starts afresh, on the same port', async () => {
  const cluster = await startCluster(2, { files, args: ['--lease-seconds', '3'] });
  const [leader, sleeper] = cluster.servers;
  const { id } = await processOf(sleeper);
  sleeper.program.freeze();
  await until(async () => (await leader.post('/v1/features/Door/activate')).status === 200);
  const [{ last }] = await query(cluster.db, 'SELECT max(revision) AS last FROM journal');
  const isPruned = async () =>
    (await query(cluster.db, `SELECT 1 FROM journal WHERE revision < ${last}`)).length === 0;
  await expect.poll(isPruned, { interval: 500, timeout: 80_000 }).toBe(true);
  sleeper.program.thaw();

  await until(async () => (await processOf(sleeper)).id !== id);
  expect(await sleeper.feature('Door')).toMatchObject({ state: 'Active' });
  expect(sleeper.program.stderr).toContain('starts afresh');
});
