import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, it } from 'vitest';
import { LINK_ATTRIBUTES, zipOf } from '../fixtures/zip.js';
import { addBundle, BundleHost, bundleOf, foldersOf, halfOf, redirectTo } from '../support/bundles.js';
import { expectArrival, expectProblem, statesOf } from '../support/expectations.js';
import { sharedServer, startServer, until } from '../support/server.js';

const LIMIT = 200_000;
const server = sharedServer({
  files: {},
  args: ['--max-bundle-bytes', `${LIMIT}`, '--max-download-bytes', `${LIMIT}`],
});
const ask = (name, verb) => server.post(`/v1/features/${name}/${verb}`);

async function expectCleanFailure(name, state, code, detail, on = server) {
  const problem = expectProblem(await on.post(`/v1/features/${name}/activate`), 'transition_failed', detail);
  expect(problem).toMatchObject({ state, error: { code } });
  expect(foldersOf(on, name)).toEqual([]);
}

/** Leaves a download half done. */
async function startStalled(name) {
  const zip = bundleOf(name, {}, [{ name: 'Content/Noise.bin', contents: randomBytes(2000) }]);
  const [host, cursor] = [await BundleHost.trustedBy(server), await server.cursor()];
  await addBundle(server, host.offer(name, zip, halfOf(zip)));
  const activation = ask(name, 'activate');
  const reports = async () =>
    (await server.events(cursor, { types: 'observer.downloading' })).map(({ data }) => data);
  await until(async () => (await reports()).length === 2);
  return { zip, host, cursor, activation, reports };
}

describe('a download', () => {
  it('reports its progress', async () => {
    const { zip, host, activation, reports } = await startStalled('Slow');
    const [half, totalBytes] = [zip.length >> 1, zip.length];
    for (const response of host.open) response.end(zip.subarray(half));
    expectArrival(await activation, 'Active');
    const about = { feature: 'Slow', url: 'installbundle:Slow' };
    expect(await reports()).toEqual([
      { ...about, progress: 0, receivedBytes: 0, totalBytes: null },
      { ...about, progress: half / totalBytes, receivedBytes: half, totalBytes },
      { ...about, progress: 1, receivedBytes: totalBytes, totalBytes },
    ]);
  });

  it.each([
    ['cancel', 'StatusKnown'],
    ['release', 'StatusKnown'],
    ['uninstall', 'Uninstalled'],
  ])('is stopped by a %s, and can be started again', async (verb, state) => {
    const { zip, host, cursor, activation } = await startStalled(verb);
    expectProblem(await server.delete(`/v1/features/${verb}`), 'bundle_in_use');
    expectArrival(await ask(verb, verb), state);
    expectProblem(await activation, 'superseded');
    await until(() => host.open.size === 0);
    expect(foldersOf(server, verb)).toEqual([]);
    expect(statesOf(await server.events(cursor), verb).slice(2, 4)).toEqual(['Downloading', 'StatusKnown']);
    host.offer(verb, zip);
    expectArrival(await ask(verb, 'activate'), 'Active');
  });

  it('can be cancelled after the policy has denied its feature', async () => {
    const { activation } = await startStalled('Denied');
    await server.put('/v1/policy?wait=0', { rules: [{ match: 'Denied', allow: false }] });
    expectProblem(await activation, 'policy_denied');
    expectArrival(await ask('Denied', 'cancel'), 'StatusKnown');
  });

  it('is stopped by the kill switch, and starts again only when that is lifted', async () => {
    const { zip, host, activation } = await startStalled('Killed');
    await server.put('/v1/features/Killed/kill-switch', { reason: 'Wrong build' });
    await activation;
    expect((await server.reaches('Killed', 'ErrorManagingData')).error.code).toBe('killed');
    await until(() => host.open.size === 0);
    host.offer('Killed', zip);
    expectProblem(await ask('Killed', 'deactivate'), 'transition_failed', 'kill switch');
    expect([host.requests.length, foldersOf(server, 'Killed')]).toEqual([1, []]);
    await server.delete('/v1/features/Killed/kill-switch');
    await server.reaches('Killed', 'Loaded');
  });

  it('follows redirects to listed origins, and sends nothing to any other', async () => {
    const [host, mirror, zip] = [
      await BundleHost.trustedBy(server),
      await BundleHost.start(),
      bundleOf('Moved'),
    ];
    await addBundle(server, host.offer('Moved', zip, redirectTo(`${mirror.origin}/Moved`)));
    mirror.offer('Moved', zip, redirectTo('final'));
    mirror.offer('final', zip);
    await expectCleanFailure(
      'Moved',
      'ErrorManagingData',
      'policy_denied',
      `redirected, and ${mirror.origin}`,
    );
    await server.put('/v1/policy', { bundleOrigins: [mirror.origin] });
    await expectCleanFailure('Moved', 'ErrorManagingData', 'policy_denied', host.origin);
    expect([host.requests.length, mirror.requests.length]).toEqual([1, 0]);
    await server.put('/v1/policy', { bundleOrigins: [host.origin, `${mirror.origin.toUpperCase()}/`] });
    expectArrival(await ask('Moved', 'activate'), 'Active');
  });

  const endless = (response) => {
    const pour = () => response.write(Buffer.alloc(65_536), (error) => error ?? setImmediate(pour));
    pour();
  };
  const cut = (headers) => (response) =>
    response.writeHead(200, headers).write('PK', () => response.destroy());

  it.each([
    ['Forged', Buffer.from('other bytes'), 'hash_mismatch', 'The 11 bytes that arrived'],
    ['Cut', cut({ 'content-length': 100 }), 'download_cut', 'of 100 bytes'],
    ['CutChunks', cut({}), 'download_cut', 'cut off'],
    ['Dropped', (response) => response.destroy(), 'download_cut', 'after 0 bytes'],
    ['Loop', redirectTo('/Loop'), 'too_many_redirects', '10 times'],
    ['Local', redirectTo('file:///pack.zip'), 'policy_denied', 'file://'],
    ['Huge', halfOf(Buffer.alloc(LIMIT + 1)), 'bundle_too_large', '--max-download-bytes'],
    ['Endless', endless, 'bundle_too_large', '--max-download-bytes'],
  ])('of %s fails, hangs up and leaves nothing', async (name, answer, code, detail) => {
    const host = await BundleHost.trustedBy(server);
    await addBundle(server, host.offer(name, bundleOf(name), answer));
    await expectCleanFailure(name, 'ErrorManagingData', code, detail);
    await until(() => host.open.size === 0);
  });

  it.each([
    ['Bomb', { name: 'a', contents: Buffer.alloc(LIMIT * 50) }, 'bundle_too_large', '--max-bundle-bytes'],
    [
      'Liar',
      { name: 'a', contents: Buffer.alloc(LIMIT * 50), declaredBytes: 9 },
      'invalid_bundle',
      'too many bytes',
    ],
    ['Slip', { name: '..\\..\\slip-out' }, 'invalid_bundle', 'leads outside'],
    ['Link', { name: 'a', contents: '..', attributes: LINK_ATTRIBUTES }, 'invalid_bundle', 'symbolic link'],
  ])('of the zip %s fails and leaves nothing', async (name, entry, code, detail) => {
    const host = await BundleHost.trustedBy(server);
    await addBundle(server, host.offer(name, bundleOf(name, {}, [entry])));
    await expectCleanFailure(name, 'ErrorManagingData', code, detail);
  });

  it('with a broken descriptor fails and leaves nothing', async () => {
    const host = await BundleHost.trustedBy(server);
    await addBundle(server, host.offer('Broken', zipOf([{ name: 'Broken.uplugin', contents: '{\n"a": }' }])));
    await expectCleanFailure('Broken', 'ErrorManagingData', 'syntax_error', 'Broken.uplugin:2');
    expect((await server.feature('Broken')).bundle.isDownloaded).toBe(false);
  });

  it('is unavailable when its host has no such file, or is down', async () => {
    const host = await BundleHost.trustedBy(server);
    await addBundle(server, host.offer('Absent'));
    host.answers.clear();
    await expectCleanFailure('Absent', 'ErrorUnavailable', 'bundle_unavailable', 'status 404');
    host.close();
    await expectCleanFailure('Absent', 'ErrorUnavailable', 'bundle_unavailable', 'ECONNREFUSED');
  });

  it('is given up when it stalls or trickles, or has nowhere to go, and bundles are bounded', async () => {
    const args = ['--max-download-idle-seconds', '1', '--max-download-seconds', '2', '--max-bundles', '3'];
    const own = await startServer({ files: {}, args });
    const host = await BundleHost.trustedBy(own);
    const trickle = (response) => {
      const timer = setInterval(() => response.write('.'), 20);
      response.on('close', () => clearInterval(timer));
    };
    const cases = [
      ['Mute', () => undefined, '--max-download-idle-seconds'],
      ['Stalled', halfOf(Buffer.alloc(10)), '--max-download-idle-seconds'],
      ['Trickle', trickle, '--max-download-seconds'],
    ];
    for (const [name, answer] of cases) await addBundle(own, host.offer(name, bundleOf(name), answer));
    expectProblem(await own.post('/v1/features', host.offer('Fourth')), 'too_large', '--max-bundles');

    mkdirSync(dirname(own.bundleFolder), { recursive: true });
    writeFileSync(own.bundleFolder, '');
    expectProblem(await own.post('/v1/features/Mute/load'), 'transition_failed', 'cannot be written');
    rmSync(own.bundleFolder);
    await Promise.all(
      cases.map(([name, , flag]) =>
        expectCleanFailure(name, 'ErrorManagingData', 'download_timeout', flag, own),
      ),
    );
  });
});
