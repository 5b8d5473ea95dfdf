import { basename, dirname } from 'node:path';
import { describe, expect, it } from 'vitest';
import { explicitTags, load, openLibrary, register } from '../../test/fixtures/open-library.js';
import { featureFiles, writeFiles } from '../../test/fixtures/temp-project.js';
import type { ProjectRegistry } from '../engine/world/project-registry.js';
import type { Importer } from './code/importer.js';

const MUSIC = 'tags: [Music.Loud]\nactions: [{ type: " external ", class: Audio }]';
const hook = () => undefined;

/** Stands in for the files' code, by feature. The real importer is tested on the built program. */
function importing(code: Record<string, (registry: ProjectRegistry) => unknown>): Importer {
  return (path) => Promise.resolve({ default: code[basename(dirname(dirname(path)))] ?? code.project });
}

function addGrant({ z, reference, addAction, addObserver }: ProjectRegistry) {
  addAction({ name: 'Grant', schema: z.strictObject({ tag: reference('tags') }), onLoading: hook });
  addObserver(hook);
}

describe('registering', () => {
  it('adds definitions until the feature is unregistered, even if its folder has gone', async () => {
    const library = await openLibrary(featureFiles('Band', { data: MUSIC }));
    expect(await register(library, 'band')).toBe('ok');
    writeFiles(library.root, { Plugins: null });
    expect(await library.mount('Band')).toMatchObject({ ok: false, error: { code: 'plugin_missing' } });
    await library.rescan();
    expect(library.actionsOf('Band')).toEqual([
      { type: 'External', params: { class: 'Audio', properties: {} }, hooks: {} },
    ]);
    expect(library.definitions('ACTIONS')).toMatchObject([{ name: 'Band[0]', owner: 'Band' }]);
    library.unregister('BAND');
    expect([library.actionsOf('Band'), library.definitions('actions'), explicitTags(library)]).toEqual([
      [],
      [],
      [],
    ]);
    expect(library.definitions('constructor')).toBeUndefined();
  });

  it('keeps a tag for as long as anyone declares it', async () => {
    const library = await openLibrary({
      ...featureFiles('A', { data: MUSIC }),
      ...featureFiles('B', { data: MUSIC }),
    });
    await Promise.all([register(library, 'A'), register(library, 'B')]);
    expect(library.definitions('tags')).toHaveLength(1);
    library.unregister('A');
    expect(library.definitions('tags')).toMatchObject([{ name: 'Music.Loud', owner: 'B' }]);
    expect(explicitTags(library)).toEqual(['Music.Loud']);
  });

  it('refuses a disallowed action type, even one that waits for code', async () => {
    const library = await openLibrary(featureFiles('Band', { data: 'actions: [{ type: Grant }]', code: '' }));
    expect(await register(library, 'Band', ['GRANT'])).toMatch(/policy disallows/);
  });

  it("resolves redirects, implied parents and dependencies' tags, but not a stranger's", async () => {
    const grants = (...tags: string[]) =>
      `actions: [${tags.map((tag) => `{ type: Grant, tag: ${tag} }`).join()}]`;
    const files = {
      'Source/gameplay.js': '',
      'Config/Tags/A.ini': 'GameplayTagRedirects=(OldTagName="Noise",NewTagName="music.loud")',
      ...featureFiles('Band', { data: MUSIC }),
      ...featureFiles('Stage', { needs: ['Band'] }),
      ...featureFiles('Fan', { needs: ['Stage'], data: grants('noise', 'music', 'initstate.spawned') }),
      ...featureFiles('Stranger', { data: grants('Music.Loud') }),
    };
    const library = await openLibrary(files, { importer: importing({ project: addGrant }) });
    for (const name of ['Band', 'Stage', 'Fan']) await register(library, name);
    expect(library.actionsOf('Fan').map(({ params }) => params.tag)).toEqual([
      'Music.Loud',
      'Music',
      'InitState.Spawned',
    ]);
    expect(await register(library, 'Stranger')).toMatch(/belongs to the feature Band/);
  });
});

describe('loading', () => {
  const data = 'tags: [Cold]\nactions: [{ type: grant, tag: cold }]';

  it("links an action to a dependency's type, and unloading takes that back", async () => {
    const files = {
      ...featureFiles('Core', { code: '' }),
      ...featureFiles('Winter', { needs: ['Core'], data }),
    };
    const library = await openLibrary(files, { importer: importing({ Core: addGrant }) });
    await register(library, 'Core');
    await load(library, 'Core');
    await register(library, 'Winter');
    const waiting = [{ type: 'grant', params: { tag: 'cold' } }];
    expect(library.actionsOf('Winter')).toEqual(waiting);
    expect(await load(library, 'Winter')).toBe('ok');
    expect(library.actionsOf('Winter')).toEqual([
      { type: 'Grant', params: { tag: 'Cold' }, hooks: { onLoading: hook } },
    ]);
    expect(library.observers).toEqual([hook]);
    library.unload('Winter');
    library.unload('Core');
    expect([library.actionsOf('Winter'), library.observers]).toEqual([waiting, []]);
    expect(await load(library, 'Winter')).toMatch(/"grant" is not a known type/);
  });

  it('leaves no additions when an action does not fit its type, or a name is taken', async () => {
    const files = {
      ...featureFiles('Bad', { code: '', data: 'actions: [{ type: Grant }]' }),
      ...featureFiles('Good', { code: '', data }),
    };
    const library = await openLibrary(files, { importer: importing({ Bad: addGrant, Good: addGrant }) });
    await Promise.all([register(library, 'Bad'), register(library, 'Good')]);
    expect(await load(library, 'Bad')).toMatch(/actions\[0\]\.tag: This field is required/);
    expect(await load(library, 'Good')).toBe('ok');
    expect(await load(library, 'Bad')).toMatch(/already a type "Grant", which comes from the feature Good/);
    expect(library.observers).toHaveLength(1);
  });

  it('fails code that does not finish in time', async () => {
    const importer = importing({ Slow: () => new Promise(hook) });
    const library = await openLibrary(featureFiles('Slow', { code: '' }), {
      importer,
      limits: { hookTimeoutSeconds: 0.01 },
    });
    await register(library, 'Slow');
    expect(await load(library, 'Slow')).toMatch(/gameplay\.js: .*limit of 0\.01 s/);
  });

  it('adds nothing when the feature is unregistered during the import', async () => {
    const library = await openLibrary(featureFiles('Core', { code: '' }), {
      importer: importing({ Core: addGrant }),
    });
    await register(library, 'Core');
    const loading = load(library, 'Core');
    library.unregister('Core');
    expect(await loading).toMatch(/not registered/);
    expect(library.observers).toEqual([]);
  });
});
