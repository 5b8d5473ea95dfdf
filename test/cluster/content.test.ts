import { expect, it } from 'vitest';
import { addBundle, bundleOf, BundleHost } from '../support/bundles.js';
import { leaderAmong, processOf, startCluster, via, worldOn } from '../support/cluster.js';
import { expectArrival, expectProblem } from '../support/expectations.js';
import { expectToBecome, send } from '../support/fleet.js';
import { plugin } from '../support/probe.js';
import { until } from '../support/server.js';
import { createWorld, gameFiles, giving } from '../support/worlds.js';

const files = { ...gameFiles(), ...plugin('Hat', { at: 'Active', data: giving('HatPart') }) };

async function addStranger(cluster) {
  const stranger = cluster.prepare({
    files: { ...files, ...plugin('Cap', { at: 'Active', data: giving('CapPart') }) },
  });
  await stranger.launch();
  await until(async () => (await processOf(stranger)).status === 'Aside');
  return stranger;
}

it('a process with other content says so, and takes neither worlds nor the lead, even from the dead', async () => {
  const cluster = await startCluster(1, { files });
  const [member] = cluster.servers;
  const stranger = await addStranger(cluster);
  const { projectHash } = await member.read('/v1/cluster');
  expectProblem(await stranger.get('/readyz'), 'not_ready', projectHash);
  expectProblem(await stranger.put('/v1/agents/eu-1', {}), 'not_ready', 'stands aside');
  expectProblem(await stranger.post('/v1/features/Cap/activate'), 'not_ready', 'stands aside');
  await send(stranger, 'PUT', '/v1/features/Hat/kill-switch?wait=0', { reason: 'It crashes' });
  await send(member, 'DELETE', '/v1/features/Hat/kill-switch');
  expect(stranger.program.stderr).toContain('stands aside');
  for (const id of ['a', 'b']) await createWorld(stranger, id);
  expect((await processOf(member)).worlds).toBe(2);

  await member.kill();
  await expectToBecome(stranger, '/v1/cluster', { leader: null, worldsWithoutOwner: 2 });
  expectProblem(await stranger.get('/v1/worlds/a'), 'not_ready');
  await member.start();
  expect(await stranger.read('/v1/cluster')).toMatchObject({ projectHash, term: 2 });
  expect((await stranger.get('/v1/worlds/a')).status).toBe(200);
});

it('new content takes over once the last process with the old has left in good order', async () => {
  const cluster = await startCluster(1, { files });
  const [old] = cluster.servers;
  const world = await worldOn(old, 'kept');
  const stranger = await addStranger(cluster);
  await old.stop();

  await until(async () => (await stranger.get('/readyz')).status === 200);
  expect((await via(stranger, world).spawn('ada')).status).toBe(201);
  expect(await via(stranger, world).components('ada')).toEqual(['HatPart', 'CapPart']);
});

it('a rescan makes every process scan, and one whose files lag stands aside until they match', async () => {
  const { servers } = await startCluster(2, { files });
  const [leader, follower] = servers;
  const world = await worldOn(follower, 'dressed');
  await world.spawn('ada');
  for (const server of servers) server.write(plugin('Boots', { data: giving('BootsPart') }));
  expect(await send(follower, 'POST', '/v1/project/rescan')).toMatchObject({ added: ['Boots'] });
  expectArrival(await follower.post('/v1/features/Boots/activate'), 'Active');
  expect(await world.components('ada')).toEqual(['HatPart', 'BootsPart']);
  expect(await processOf(follower)).toMatchObject({ status: 'Serving', worlds: 1 });

  leader.write(plugin('Belt'));
  await send(leader, 'POST', '/v1/project/rescan');
  await until(
    async () => (await processOf(follower)).status === 'Aside' && (await processOf(follower)).worlds === 0,
  );
  await world.running();

  follower.write(plugin('Belt'));
  await send(leader, 'POST', '/v1/project/rescan');
  await until(async () => (await follower.get('/readyz')).status === 200);
  expect(await follower.feature('Belt')).toMatchObject({ state: 'Installed' });
});

it('a leader that cannot read what the last one had loaded shows the failure', async () => {
  const cluster = await startCluster(2, { files: { ...files, ...plugin('Late', { data: 'tags: [Late]' }) } });
  const [leader, follower] = cluster.servers;
  follower.write(plugin('Late', { data: 'tags: 7' }));
  expectArrival(await leader.post('/v1/features/Late/activate'), 'Active');
  await until(() => follower.program.stderr.includes('cannot do what the leader has done'));
  await until(async () => (await processOf(follower)).status === 'Joining');
  for (const id of ['a', 'b']) await createWorld(follower, id);
  expect((await processOf(follower)).worlds).toBe(0);

  await leader.kill();
  await leaderAmong([follower]);
  await follower.reaches('Late', 'ErrorRegistering');
  expect(await follower.feature('Hat')).toMatchObject({ state: 'Active' });
});

it('a download that is under way does not keep a process from the lead', async () => {
  const [leader, follower] = (await startCluster(2, { files })).servers;
  const [host, zip] = [await BundleHost.trustedBy(leader), bundleOf('Spring')];
  const held = [];
  await addBundle(
    leader,
    host.offer('Spring', zip, (response) =>
      host.requests.length === 1 ? response.end(zip) : held.push(response),
    ),
  );
  expectArrival(await leader.post('/v1/features/Spring/activate'), 'Active');
  await until(() => held.length === 1);

  await leader.kill();
  await leaderAmong([follower]);
  await follower.reaches('Spring', 'Downloading');
  held[0].end(zip);
  await follower.reaches('Spring', 'Active');
  expect(host.requests).toHaveLength(2);
});

it('a process that hears late of a bundle that was released and removed keeps none of it', async () => {
  const [leader, follower] = (await startCluster(2, { files, args: ['--lease-seconds', '60'] })).servers;
  await addBundle(leader, (await BundleHost.trustedBy(leader)).offer('Spring'));
  const hasTag = async () => (await follower.get('/v1/tags')).text.includes('Spring');
  await leader.post('/v1/features/Spring/activate');
  await until(hasTag);

  follower.program.freeze();
  await send(leader, 'POST', '/v1/features/Spring/release');
  await send(leader, 'DELETE', '/v1/features/Spring');
  follower.program.thaw();

  expect(await hasTag()).toBe(false);
});
