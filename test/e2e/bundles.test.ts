import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { addBundle, BundleHost, bundleOf, foldersOf, halfOf, sha256 } from '../support/bundles.js';
import { expectArrival, expectProblem, statesOf } from '../support/expectations.js';
import { plugin, plugins, Probe } from '../support/probe.js';
import { sharedServer, startServer, until } from '../support/server.js';
import { createWorld, gameFiles, giving } from '../support/worlds.js';

const server = sharedServer({
  key: 'root-secret',
  files: {
    ...gameFiles(),
    ...plugins({ Core: {}, Mode: { activates: ['Maps'] }, Egg: { needs: ['Hen'] } }),
  },
});
const ask = (name, verb, body?) => server.post(`/v1/features/${name}/${verb}`, body);
const tags = async () => (await server.read('/v1/tags')).items.map(({ name }) => name);

describe('a bundle', () => {
  it('is downloaded when first raised, kept by a release, and deleted by an uninstall', async () => {
    const host = await BundleHost.trustedBy(server);
    const ini = { name: 'Config/Tags/Pack.ini', contents: '+GameplayTagList=(Tag="FromIni")' };
    const zip = bundleOf('Pack', { at: 'Active', descriptor: { VersionName: '2.1' } }, [ini]);
    expect((await addBundle(server, host.offer('Pack', zip))).body).toMatchObject({
      url: 'installbundle:Pack',
      state: 'StatusKnown',
      targetState: 'StatusKnown',
      bundle: { url: `${host.origin}/Pack`, sha256: sha256(zip), isDownloaded: false },
    });
    expect(host.requests).toEqual([]);

    expectArrival(await ask(encodeURIComponent('installbundle:pack'), 'activate'), 'Active');
    expect(await server.feature('Pack')).toMatchObject({ version: '2.1', bundle: { isDownloaded: true } });
    expect(await tags()).toEqual(expect.arrayContaining(['Pack', 'FromIni']));
    expect(new Probe(server).steps('Pack')).toContain('Pack observer.downloading');
    await ask('Pack', 'terminate');
    expectArrival(await ask('Pack', 'activate'), 'Active');
    expect(host.requests).toHaveLength(1);

    const cursor = await server.cursor();
    expectArrival(await ask('Pack', 'uninstall'), 'Uninstalled');
    const states = statesOf(await server.events(cursor), 'Pack');
    expect(states.slice(-4)).toEqual(['Releasing', 'StatusKnown', 'Uninstalling', 'Uninstalled']);
    expect(foldersOf(server, 'Pack')).toEqual([]);
    expect(await tags()).not.toContain('FromIni');
    expectArrival(await ask('Pack', 'register'), 'Registered');
    expect(host.requests).toHaveLength(2);
  });

  it('brings its definitions, tables and code to a running world', async () => {
    const host = await BundleHost.trustedBy(server);
    await server.put('/v1/policy', { bundleOrigins: [host.origin], allowBundleCode: true });
    const world = await createWorld(server, 'match');
    await world.spawn('hero');
    const code = `export default ({ addAction }) => addAction({ name: 'Place', apply: (_, world) =>
      void world.run({ type: 'spawnActor', id: 'sled', class: 'Pawn', tags: ['FromTable', 'Snowy'] }) });`;
    const data = giving('Scarf', { tagTables: ['Tags.csv'], actions: [{ type: 'Place' }] });
    const files = [
      { name: 'Content/Tags.csv', contents: 'Name,Tag,DevComment\r\n0,FromTable,\r\n' },
      { name: 'Config/Tags/Snow.ini', contents: '+GameplayTagList=(Tag="Snowy")' },
    ];
    await addBundle(server, host.offer('Snow', bundleOf('Snow', { data, code }, files)));
    expectArrival(await ask('Snow', 'activate'), 'Active');
    expect([await world.components('hero'), await world.actorIds()]).toEqual([['Scarf'], ['hero', 'sled']]);
    await ask('Snow', 'uninstall');
    expect([await world.components('hero'), await world.actorIds()]).toEqual([[], ['hero']]);
  });

  it('has its code refused at each load unless the policy then allows it', async () => {
    const host = await BundleHost.trustedBy(server);
    const code = {
      name: 'SOURCE/Gameplay.JS',
      contents: 'console.error("the mod ran"); export default () => {};',
    };
    await addBundle(server, host.offer('Mod', bundleOf('Mod', {}, [code])));
    const refusal = { state: 'ErrorLoading', error: { code: 'policy_denied' } };
    expect(expectProblem(await ask('Mod', 'load'), 'transition_failed', 'allowBundleCode')).toMatchObject(
      refusal,
    );
    expect(server.program.stderr).not.toContain('the mod ran');

    await server.put('/v1/policy', { allowBundleCode: true });
    expectArrival(await ask('Mod', 'load'), 'Loaded');
    await until(() => server.program.stderr.includes('the mod ran'));
    await server.put('/v1/policy', {});
    await ask('Mod', 'unload');
    expect((await ask('Mod', 'load')).body).toMatchObject(refusal);
  });

  it('needs, and is needed by, features of the project and other bundles', async () => {
    const host = await BundleHost.trustedBy(server);
    await addBundle(server, host.offer('Maps', bundleOf('Maps', { activates: ['art'] })));
    await addBundle(server, host.offer('Art', bundleOf('Art', { activates: ['Core'] })));
    expectArrival(await ask('Mode', 'activate'), 'Active');
    for (const name of ['Maps', 'Art', 'Core']) expect((await server.feature(name)).state).toBe('Active');

    expectProblem(await ask('Art', 'uninstall'), 'feature_in_use', 'Mode');
    expectProblem(await server.delete('/v1/features/Art'), 'bundle_in_use');
    expectArrival(await ask('Art', 'uninstall', { cascade: true }), 'Uninstalled');
    expect((await server.feature('Core')).state).toBe('Installed');
    expect((await server.delete('/v1/features/Maps')).status).toBe(204);
    expect(await server.feature('Mode')).toMatchObject({ dependencies: [], externalPlugins: ['Maps'] });
    expect(foldersOf(server, 'Maps')).toEqual([]);
  });

  it('is thrown away if it closes a cycle, which harms no other feature', async () => {
    const host = await BundleHost.trustedBy(server);
    await addBundle(server, host.offer('Hen', bundleOf('Hen', { needs: ['Egg'] })));
    expectProblem(await ask('Hen', 'register'), 'transition_failed', /ErrorManagingData.*Hen -> Egg -> Hen/);
    expect(foldersOf(server, 'Hen')).toEqual([]);
    expect((await server.post('/v1/project/rescan')).body).toEqual({ added: [], removed: [], reloaded: [] });
    expect(await server.feature('Egg')).toMatchObject({ state: 'Installed', error: null });
  });

  it('is replaced, after a wrong hash, by removing it and adding it again', async () => {
    const host = await BundleHost.trustedBy(server);
    const right = host.offer('Typo');
    await addBundle(server, { name: 'Typo', bundle: { ...right.bundle, sha256: sha256('other') } });
    expectProblem(await ask('Typo', 'activate'), 'transition_failed', 'remove the bundle');
    expectProblem(await server.post('/v1/features', right), 'already_exists', 'DELETE /v1/features/Typo');
    expectProblem(await server.delete('/v1/features/Typo', { 'if-match': '"0"' }), 'precondition_failed');
    await server.delete('/v1/features/typo');
    expectProblem(await server.get('/v1/features/Typo'), 'not_found');
    expect((await addBundle(server, right)).body).toMatchObject({ targetState: 'StatusKnown', error: null });
    expectArrival(await ask('Typo', 'activate'), 'Active');
  });

  it('keeps its name, in any letter case, from a plugin that comes later, and cannot take that of one', async () => {
    const host = await BundleHost.trustedBy(server);
    expectProblem(await server.post('/v1/features', host.offer('CORE')), 'already_exists', 'Core');
    expectProblem(await server.delete('/v1/features/Core'), 'not_a_bundle');
    await addBundle(server, host.offer('__proto__'));
    await ask('__proto__', 'activate');
    server.write(plugin('__PROTO__'));
    expect((await server.post('/v1/project/rescan')).body).toEqual({ added: [], removed: [], reloaded: [] });
    expect(await server.feature('__proto__')).toMatchObject({
      state: 'Active',
      warnings: [expect.stringMatching(/__PROTO__\.uplugin.*not listed/)],
    });
    await ask('__proto__', 'release');
    await server.delete('/v1/features/__proto__');
    expect((await server.post('/v1/project/rescan')).body.added).toEqual(['__PROTO__']);
    expect((await server.feature('__proto__')).state).toBe('Installed');
  });

  it('does not take over the stored target of a plugin that has gone', async () => {
    const host = await BundleHost.trustedBy(server);
    server.write(plugin('Moved'));
    await server.post('/v1/project/rescan');
    await ask('Moved', 'activate');
    server.write({ 'Plugins/GameFeatures/Moved': null });
    await server.post('/v1/project/rescan');
    expect((await addBundle(server, host.offer('Moved'))).body.targetState).toBe('StatusKnown');
  });

  it('is added and removed once for each idempotency key, and only by an admin', async () => {
    const host = await BundleHost.trustedBy(server);
    const [body, cursor, key] = [host.offer('Once'), await server.cursor(), { 'idempotency-key': 'add' }];
    const operator = server.as((await server.post('/v1/keys', { name: 'ops', role: 'operator' })).body.key);
    expectProblem(await operator.post('/v1/features', body), 'forbidden');
    const [first, second] = await Promise.all([1, 2].map(() => server.post('/v1/features', body, key)));
    expect([first.status, second.status, second.body]).toEqual([201, 201, first.body]);
    expectProblem(await server.post('/v1/features', host.offer('Twice'), key), 'idempotency_conflict');

    expectProblem(await operator.delete('/v1/features/Once'), 'forbidden');
    const remove = async () =>
      (await server.delete('/v1/features/Once', { 'idempotency-key': 'drop' })).status;
    expect([await remove(), await remove()]).toEqual([204, 204]);
    const events = await server.events(cursor, { types: 'bundle.*' });
    expect(events.map(({ type }) => type)).toEqual(['bundle.added', 'bundle.removed']);
  });

  it('shows nobody the query of its URL', async () => {
    const host = await BundleHost.trustedBy(server);
    const [zip, path] = [bundleOf('Signed'), '/Signed?signature=hush'];
    const bundle = { url: host.origin + path, sha256: sha256(zip).toUpperCase() };
    await addBundle(server, { name: 'Signed', bundle });
    const failed = await ask('Signed', 'activate');
    host.answers.set(path, zip);
    expectArrival(await ask('Signed', 'activate'), 'Active');
    const shown = [failed.body, await server.feature('Signed'), await server.events(), server.program.stderr];
    expect(JSON.stringify(shown)).not.toContain('hush');
  });

  it.each([
    ['name', { name: '../Up' }],
    ['name', { name: '' }],
    ['bundle.url', { url: 'file:///pack.zip' }],
    ['bundle.url', { url: 'pack.zip' }],
    ['bundle.url', { url: 'http://me:secret@127.0.0.1/pack.zip' }],
    ['bundle.sha256', { sha256: 'abc' }],
  ])('is refused for a wrong %s', async (path, { name = 'Bad', ...wrong }) => {
    const bundle = { url: 'http://127.0.0.1/pack.zip', sha256: sha256(''), ...wrong };
    const { errors } = expectProblem(await server.post('/v1/features', { name, bundle }), 'invalid_request');
    expect(errors).toMatchObject([{ path }]);
  });
});

describe("a bundle's files", () => {
  it('outlast a restart, and are fetched again only if they have gone', async () => {
    const own = await startServer({ files: plugins({ Core: {} }) });
    const host = await BundleHost.trustedBy(own);
    await addBundle(own, host.offer('Kept', bundleOf('Kept', { activates: ['Core'] })));
    await own.post('/v1/features/Kept/activate');
    await own.restart();
    expect([(await own.feature('Core')).state, host.requests.length]).toEqual(['Active', 1]);
    await own.kill();
    rmSync(own.bundleFolder, { recursive: true });
    await own.start();
    expect([(await own.feature('Core')).state, host.requests.length]).toEqual(['Active', 2]);
  });

  it.each(['kill', 'stop'])('leave no litter after a %s in mid-download and a start', async (end) => {
    const own = await startServer({ files: {} });
    const [host, zip] = [await BundleHost.trustedBy(own), bundleOf('Torn')];
    await addBundle(own, host.offer('Torn', zip, halfOf(zip)));
    await own.post('/v1/features/Torn/activate?wait=0');
    await until(() => host.open.size === 1);
    await own[end]();
    expect(foldersOf(own, 'Torn')).toHaveLength(end === 'kill' ? 1 : 0);
    host.offer('Torn', zip);
    await own.start();
    expect((await own.feature('Torn')).state).toBe('Active');
    expect(foldersOf(own, 'Torn')).toEqual([`torn-${sha256(zip).slice(0, 12)}`]);
  });

  it('are not watched, even inside the project', async () => {
    const own = await startServer({ files: plugins({ Core: { at: 'Active' } }) });
    mkdirSync(join(own.project, 'data'));
    await own.restart({ db: join(own.project, 'data', 'game.db'), args: ['--watch'] });
    const host = await BundleHost.trustedBy(own);
    const socket = await own.connect();
    await socket.subscribe();
    await addBundle(own, host.offer('Quiet'));
    await own.post('/v1/features/Quiet/activate');
    own.write(plugin('Core', { at: 'Active', data: 'tags: [Saved]' }));
    await socket.receives(({ type, data }) => type === 'observer.activated' && data.feature === 'Core');
    const rescans = socket.events.filter(({ type }) => type === 'project.rescanned');
    expect(rescans.map(({ data }) => data)).toEqual([{ added: [], removed: [], reloaded: ['Core'] }]);
  });
});
