import { expect, test } from 'vitest';
import { tempProject } from '../../../test/fixtures/temp-project.js';
import { DefinitionFiles } from '../../content/definition-files.js';
import { ProjectFolder } from '../../content/files/project-folder.js';
import { DEFAULT_CONTENT_LIMITS } from '../../content/limits.js';
import { DefinitionCatalog } from '../kernel/definition-catalog.js';
import { NameIndex } from '../kernel/name-index.js';
import { TypeRegistry } from '../kernel/type-registry.js';
import { Simulation } from '../index.js';
import type { RowFields } from './registry-rows.js';

function read(file: string, contents: string | Buffer) {
  const root = tempProject({
    'Content/Base.gameplay.json': { dataRegistries: { Loot: { file } } },
    [`Content/${file}`]: contents,
  });
  const { set, diagnostics } = new DefinitionFiles(
    new ProjectFolder(root, DEFAULT_CONTENT_LIMITS),
    root,
    null,
  ).link({
    owner: null,
    catalog: new DefinitionCatalog(),
    types: new TypeRegistry(),
    discovered: new NameIndex(),
    dependsOn: () => false,
    redirect: (_section, name) => name,
    awaitsCode: () => false,
    isDisallowed: () => false,
  });
  return {
    rows: (set.sections.get('dataRegistries')?.[0]?.definition as RowFields | undefined)?.file,
    diagnostics,
  };
}

const CLEAN = '---,gold,text\nChest,1.5,"é, b, c, d"\n';

test.for<[string, string, string | Buffer]>([
  ['as Unreal exports it', 'a.csv', CLEAN],
  ['in UTF-16 with CRLF', 'a.csv', Buffer.from(`\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['in Windows-1252', 'a.CSV', Buffer.from(CLEAN, 'latin1')],
  ['with semicolons and decimal commas', 'a.csv', 'Name;gold;text\nChest;1,5;é, b, c, d\n'],
  ['with its own word for the names', 'a.csv', 'Item;gold;text\nChest;1,5;é, b, c, d\n'],
  ['with tabs, padding and blank rows', 'a.csv', '\n Name \tgold\ttext\n\t\t\n Chest\t 1.5\té, b, c, d\n'],
  ['under a title with a comma', 'a.csv', `Loot, as of May\n\n${CLEAN}`],
  ['as JSON with a comment', 'a.json', '[{ "gold": 1.5, "Name": "Chest", /* so */ "text": "é, b, c, d", }]'],
])('a table saved %s gives the same rows', ([, file, contents]) => {
  expect(read(file, contents)).toEqual({
    rows: { Chest: { gold: 1.5, text: 'é, b, c, d' } },
    diagnostics: [],
  });
});

test.for([
  ['Name,gold\nChest,1,5\n', 'more cells'],
  ['Name,gold,Gold\nChest,1,2\n', 'column "Gold" is given twice'],
  ['Name,gold\nChest,1\nchest,2\n', 'row "chest" is given twice'],
  ['Name,gold\n,1\n', 'no name'],
] as const)('the table %j is refused with its cause', ([contents, message]) => {
  expect(read('a.csv', contents).diagnostics).toMatchObject([
    { severity: 'error', message: expect.stringContaining(message) },
  ]);
});

test('rows that differ only in letter case are refused', async () => {
  const definitions = { dataRegistries: { Loot: { rows: { Chest: 1, chest: 2 } } } };
  await expect(Simulation.create({ definitions })).rejects.toThrow('given twice');
});

test('the highest priority gives the whole row, and of equals the one applied earlier', async () => {
  const source = (priority: number, Chest: object) => ({
    definitions: {
      actions: [{ type: 'AddDataRegistrySource', registry: 'Loot', priority, rows: { Chest } }],
    },
  });
  const simulation = await Simulation.create({
    definitions: { dataRegistries: { Loot: { rows: { Chest: { own: 1 } } } } },
    features: { A: source(5, { a: 1 }), B: source(5, { b: 1 }), Tie: source(0, { tie: 1 }) },
  });
  const world = simulation.createWorld();
  const values = ['Tie', 'B', 'A'].map((feature) => {
    simulation.activate(feature);
    return (world.read({ type: 'getRegistryRow', registry: 'loot', row: 'chest' }) as { value: unknown })
      .value;
  });
  expect(values).toEqual([{ own: 1 }, { b: 1 }, { b: 1 }]);
});
