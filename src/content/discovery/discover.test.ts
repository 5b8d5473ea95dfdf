import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { explicitTags, openLibrary } from '../../../test/fixtures/open-library.js';
import { featureFiles, tempProject, writeFiles } from '../../../test/fixtures/temp-project.js';
import type { ContentLibrary } from '../library.js';

const names = (library: ContentLibrary) => library.features.map(({ name }) => name);
const tagLine = (tag: string, comment = '') => `GameplayTagList=(Tag="${tag}",DevComment="${comment}")\n`;

describe('finding features', () => {
  it('takes those under any GameFeatures folder, at any depth and in any letter case', async () => {
    const root = tempProject({
      'Game/Game.uproject': { AdditionalPluginDirectories: ['..\\Shared', './plugins', 'Gone'] },
      'Game/plugins/gamefeatures/Seasons/Winter/Winter.UPLUGIN': {},
      'Game/plugins/gamefeatures/Seasons/Winter/._Winter.uplugin': 'junk',
      'Game/plugins/gamefeatures/Seasons/Winter/Inner/Inner.uplugin': {},
      'Game/plugins/gamefeatures/Saved/Old/Old.uplugin': {},
      'Game/plugins/Plain/Plain.uplugin': {},
      'Shared/GameFeatures/arena/arena.uplugin': {},
    });
    const library = await openLibrary(join(root, 'Game'));
    expect(library.features.map(({ url }) => url)).toEqual([
      'file:../Shared/GameFeatures/arena/arena.uplugin',
      'file:plugins/gamefeatures/Seasons/Winter/Winter.UPLUGIN',
    ]);
    expect(library.pluginRoots).toEqual([join(root, 'Game/plugins'), join(root, 'Shared')]);
    expect(library.warnings).toMatchObject([{ code: 'missing_folder', file: 'Game.uproject' }]);
  });

  it('follows links once, and never back up', async () => {
    const root = tempProject({
      ...featureFiles('Winter'),
      'Plugins/Plain/Plain.uplugin': {},
      'Away/Far/Far.uplugin': {},
    });
    const links = { Alias: 'Winter', Up: '..', Here: '.', Self: 'Self', Linked: '../../Away' };
    for (const [name, target] of Object.entries(links))
      symlinkSync(target, join(root, 'Plugins/GameFeatures', name));
    const { features } = await openLibrary(root);
    expect(features.map(({ url, failure }) => failure ?? url)).toEqual([
      'file:Plugins/GameFeatures/Linked/Far/Far.uplugin',
      'file:Plugins/GameFeatures/Winter/Winter.uplugin',
    ]);
  });

  it('fails only the features with a broken descriptor, a shared name or a cycle', async () => {
    const { features } = await openLibrary({
      'Plugins/GameFeatures/Broken/Broken.uplugin': '{\n"a": 1\n"b": 2 }',
      ...featureFiles('Egg', { needs: ['Hen'] }),
      ...featureFiles('Farm', { needs: ['Hen'] }),
      ...featureFiles('Hen', { needs: ['egg'] }),
      ...featureFiles('Twin'),
      'Plugins/GameFeatures/Zoo/TWIN.uplugin': {},
    });
    expect(features.map(({ failure }) => failure?.message)).toEqual([
      expect.stringMatching(/Broken\.uplugin:3: .*comma expected/),
      expect.stringContaining('Egg -> Hen -> Egg'),
      undefined,
      expect.stringContaining('Hen -> Egg -> Hen'),
      expect.stringMatching(/Twin\/Twin\.uplugin.*Zoo\/TWIN\.uplugin/),
    ]);
  });
});

describe('a descriptor', () => {
  it.each([
    [{ builtininitialfeaturestate: 'loaded' }, 'Loaded', []],
    [{ BuiltInInitialFeatureState: 'Asleep' }, 'Active', ['unknown_state']],
    [{ BuiltInAutoLoad: false }, 'Registered', ['legacy_key']],
    [{ BuiltInAutoRegister: false, BuiltInInitialFeatureState: 'Loaded' }, 'Loaded', ['legacy_key']],
    [{ Type: 'GameFeature', explicitlyloaded: false }, 'Active', ['needless_type', 'not_explicitly_loaded']],
    [{ Plugins: 'Core' }, 'Active', ['ignored_value']],
  ])('with %j starts at %s', async (descriptor, initialState, codes) => {
    const { features } = await openLibrary(featureFiles('Winter', { descriptor }));
    expect(features).toMatchObject([{ initialState, warnings: codes.map((code) => ({ code })) }]);
  });

  it('takes the last of repeated keys, in whatever case', async () => {
    const text = '{ "VersionName": "1", "versionname": "2", "VersionName": "3" }';
    const { features } = await openLibrary({ 'Plugins/GameFeatures/A/A.uplugin': text });
    expect(features).toMatchObject([{ version: '3', fields: new Map([['versionname', '3']]) }]);
  });

  it('tells dependencies from external plugins, and leaves out what is not enabled', async () => {
    const Plugins = [
      { name: 'core', enabled: true, optional: true },
      { Name: 'Niagara', Enabled: true },
      { Name: 'Off', Enabled: false },
    ];
    const { features } = await openLibrary({
      ...featureFiles('Core'),
      ...featureFiles('Winter', { descriptor: { Plugins } }),
    });
    expect(features[1]).toMatchObject({
      dependencies: [{ name: 'Core', activate: false, optional: true }],
      externalPlugins: ['Niagara'],
    });
  });

  it('is overruled on "enabled" by the project file, and that by the settings', async () => {
    const off = { descriptor: { EnabledByDefault: false } };
    const library = await openLibrary({
      ...featureFiles('A', off),
      ...featureFiles('B', off),
      ...featureFiles('C', off),
      'Game.uproject': {
        Plugins: [
          { Name: 'b', Enabled: true },
          { Name: 'C', Enabled: false },
        ],
      },
      'Config/DefaultGame.ini':
        '[Other]\nEnabledPlugins=A\n[/Script/GameFeatures.GameFeaturesSubsystemSettings]\n+EnabledPlugins="C"\nDisabledPlugins=B ; for now',
    });
    expect(library.features.map(({ enabled }) => enabled)).toEqual([false, true, true]);
    expect(library.settings.disabledPlugins).toEqual(['B']);
  });
});

describe('ini and C++ tags', () => {
  it('come from the project and every plugin, with the first comment and each source', async () => {
    const library = await openLibrary({
      'Config/DefaultGameplayTags.ini':
        tagLine('A.B') + 'GameplayTagRedirects=(OldTagName="Old",NewTagName="a.b")',
      'Plugins/Plain/Plain.uplugin': {},
      'Plugins/Plain/Source/Deep/Tags.cpp': 'UE_DEFINE_GAMEPLAY_TAG_COMMENT(X, "a.b", "later");',
      ...featureFiles('Winter', {
        files: { 'config/tags/W.INI': tagLine('A.b', 'first') + tagLine('A..C') },
      }),
    });
    const { items, redirects } = library.tags();
    const sources = [
      'Config/DefaultGameplayTags.ini',
      'Plugins/GameFeatures/Winter/config/tags/W.INI',
      'Plugins/Plain/Source/Deep/Tags.cpp',
    ];
    expect(items.slice(0, 3)).toEqual([
      { name: 'A', comment: '', explicit: false, sources: [] },
      { name: 'A.B', comment: 'first', explicit: true, sources },
      { name: 'InitState', comment: '', explicit: false, sources: [] },
    ]);
    expect(redirects).toEqual([{ from: 'Old', to: 'A.B' }]);
    expect(library.warningsOf('Winter')).toMatchObject([{ code: 'malformed_tag', line: 2 }]);
  });
});

describe('a rescan', () => {
  it('lists what was added and removed, unless it is to keep the list', async () => {
    const library = await openLibrary(featureFiles('Old'));
    writeFiles(library.root, {
      'Plugins/GameFeatures/Old': null,
      ...featureFiles('New'),
      'Config/Tags/A.ini': tagLine('Fresh'),
    });
    await library.rescan({ keepList: true });
    expect(library.features).toMatchObject([{ name: 'Old', failure: { code: 'plugin_missing' } }]);
    expect(explicitTags(library)).toEqual(['Fresh']);
    await library.rescan();
    expect(names(library)).toEqual(['New']);
  });

  it('changes nothing when the project file is broken', async () => {
    const library = await openLibrary(featureFiles('Old'));
    writeFiles(library.root, { 'Game.uproject': '[', ...featureFiles('New') });
    expect(await library.rescan()).toMatchObject({ ok: false, error: [{ file: 'Game.uproject' }] });
    expect(names(library)).toEqual(['Old']);
  });
});
