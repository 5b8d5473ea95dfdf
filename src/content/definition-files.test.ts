import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { explicitTags, openLibrary, register } from '../../test/fixtures/open-library.js';
import { featureFiles, writeFiles } from '../../test/fixtures/temp-project.js';

const withTable = (name: string, contents: string) =>
  featureFiles('Winter', { data: `tagTables: ['${name}']`, files: { [`Content/${name}`]: contents } });

describe('definition files', () => {
  it('report every problem with file, line and path, and leave nothing behind', async () => {
    const data =
      '$schema: x\ntags: [Fine]\nactions:\n  - type: Extrenal\n  - type: External\n    clas: A\ntgas: []';
    const library = await openLibrary(
      featureFiles('Winter', { data, files: { 'Content/More/B.gameplay.json': '\n{]' } }),
    );
    const lines = (await register(library, 'Winter')).replaceAll('Plugins/GameFeatures/Winter/Content/', '');
    expect(lines.split('\n')).toEqual([
      expect.stringMatching(/^More\/B\.gameplay\.json:2: This is not valid JSON/),
      expect.stringMatching(/^Winter\.gameplay\.yaml:4: actions\[0\]\.type: .*Did you mean "External"/),
      'Winter.gameplay.yaml:5: actions[1].class: This field is required.',
      'Winter.gameplay.yaml:6: actions[1].clas: Unknown field "clas". Did you mean "class"?',
      'Winter.gameplay.yaml:7: tgas: Unknown section "tgas". Did you mean "tags"?',
    ]);
    expect(explicitTags(library)).toEqual([]);
  });

  it('keep a flood of problems short', async () => {
    const library = await openLibrary(featureFiles('Winter', { data: `tags: [${'1,'.repeat(5000)}]` }));
    expect((await register(library, 'Winter')).split('\n')).toHaveLength(21);
    expect(library.problemsOf('Winter').at(-1)?.message).toBe('4000 more problems are not shown.');
  });

  it('take actions only in the feature data file', async () => {
    await expect(openLibrary({ 'Content/Base.gameplay.yml': 'actions: []' })).rejects.toThrow(
      /belongs in a feature/,
    );
    const library = await openLibrary(
      featureFiles('Winter', { files: { 'Content/Snow.gameplay.yml': 'actions: []' } }),
    );
    expect(await register(library, 'Winter')).toMatch(
      /Snow\.gameplay\.yml:1: .*Content\/Winter\.gameplay\.yaml/,
    );
  });

  it('warn of a malformed tag and skip it', async () => {
    const library = await openLibrary(featureFiles('Winter', { data: 'tags:\n  - Cold\n  - Too..Cold' }));
    await register(library, 'Winter');
    expect(explicitTags(library)).toEqual(['Cold']);
    expect(library.warningsOf('Winter')).toMatchObject([{ code: 'malformed_tag', line: 3, path: 'tags[1]' }]);
  });

  it('are refused over the size limit', async () => {
    const files = featureFiles('Winter', { data: '#'.repeat(201) });
    const library = await openLibrary(files, { limits: { maxFileBytes: 200 } });
    expect(await register(library, 'Winter')).toMatch(/Winter\.gameplay\.yaml: .*limit of 200 bytes/);
  });
});

describe('a tag table', () => {
  it.each([
    ['clean', 'T.csv', 'Name,Tag,DevComment\nx,Cold,"a, b"\ny,Warm,\n'],
    [
      'with titles and padding',
      'T.csv',
      'Tags, for winter\n;;\n--- ; Tag Name ; Comment\nx; Cold ; "a, b" \n;;\ny;Warm',
    ],
    [
      'with tabs and empty first cells',
      'T.tsv',
      '\tTAG\tDevComment\n\tCold\ta, b\n\tTAG\tDevComment\n\tWarm\t\n',
    ],
    ["with Excel's separator line", 'T.csv', 'sep=;\r\nDevComment;Tag\r\na, b;Cold\r\n;Warm\r\n'],
    ['as JSON', 'T.json', '[{"Name":"y","tag":"Warm"},{"DevComment":"a, b","Tag":"Cold"},]'],
  ])('reads the same %s', async (_how, name, contents) => {
    const library = await openLibrary(withTable(name, contents));
    expect(await register(library, 'Winter')).toBe('ok');
    expect(library.warningsOf('Winter')).toEqual([]);
    expect(library.tags().items.filter(({ explicit }) => explicit)).toMatchObject([
      { name: 'Cold', comment: 'a, b', sources: [`Plugins/GameFeatures/Winter/Content/${name}`] },
      { name: 'Warm', comment: '' },
    ]);
  });

  it.each([
    ['Name,Label\nx,Cold', /T\.csv:1: No row has a Tag or TagName column/],
    ['Tag,DevComment\nCold,"two\nlines"\nWarm,"open\n', /T\.csv:4: .*never closed/],
  ])('names the cause and the line when it cannot be read', async (contents, message) => {
    expect(await register(await openLibrary(withTable('T.csv', contents)), 'Winter')).toMatch(message);
  });

  it('is found by a path in Windows style, and suggested for a near one', async () => {
    const files = { 'Content/Data/Tags.csv': 'Tag\nCold' };
    const library = await openLibrary(
      featureFiles('Winter', { data: 'tagTables: [.\\data\\TAGS.csv]', files }),
    );
    expect(await register(library, 'Winter')).toBe('ok');
    writeFiles(library.root, featureFiles('Winter', { data: 'tagTables: [Data/Tag.csv]' }));
    expect(await register(library, 'Winter')).toMatch(/Did you mean "Tags\.csv"/);
  });

  it("must lie inside its plugin's folder, links included", async () => {
    const data = 'tagTables: [../../../../Out.csv, Link.csv]';
    const library = await openLibrary({ 'Out.csv': 'Tag\nLeak', ...featureFiles('Winter', { data }) });
    symlinkSync(
      join(library.root, 'Out.csv'),
      join(library.root, 'Plugins/GameFeatures/Winter/Content/Link.csv'),
    );
    await register(library, 'Winter');
    expect(library.problemsOf('Winter').map(({ code }) => code)).toEqual(['path_outside', 'path_outside']);
  });
});
