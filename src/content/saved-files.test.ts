import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { tempProject, type Files } from '../../test/fixtures/temp-project.js';
import { formatDiagnostic } from './diagnostics.js';
import { ContentLibrary } from './library.js';
import { DEFAULT_CONTENT_LIMITS } from './limits.js';

type Edit = (text: string) => string | Buffer;

const json = (value: unknown) => JSON.stringify(value, null, 2);
const DEFINITIONS = { tags: [{ name: 'Json', comment: 'Café' }] };
const tables = (ending: string) => ({
  tagTables: [`Tags.${ending}`],
  curveTables: { [ending]: { file: `Curves.${ending}` } },
  dataRegistries: { [ending]: { file: `Loot.${ending}` } },
  attributeSets: { [ending]: { initialValues: `Stats.${ending}`, attributes: { [`${ending}Health`]: {} } } },
});

/** One file of each kind. A cell ends at `|`, so that an edit can choose the separator. */
const CLEAN: Readonly<Record<string, string>> = {
  'Game.uproject': json({ Description: 'Café', Plugins: [{ Name: 'Winter', Enabled: false }] }),
  'Plugins/GameFeatures/Winter/Winter.uplugin': json({ FriendlyName: 'Café', ExplicitlyLoaded: true }),
  'Config/DefaultGame.ini': '[/Script/GameFeatures.GameFeaturesSubsystemSettings]\n+DisabledPlugins=Winter\n',
  'Config/Tags/A.ini': '[Tags]\n+GameplayTagList=(Tag="Ini",DevComment="Café")\n',
  'Source/Game/Tags.cpp': '#include "Tags.h"\nUE_DEFINE_GAMEPLAY_TAG_COMMENT(A, "Cpp", "Café");\n',
  'Content/A.gameplay.yaml': 'tags:\n  - name: Yaml\n    comment: Café\n',
  'Content/B.gameplay.json': json(DEFINITIONS),
  'Content/C.gameplay.json': json(tables('csv')),
  'Content/D.gameplay.json': json(tables('json')),
  'Content/Tags.csv': 'Name|Tag|DevComment\n1|Csv|Café\n',
  'Content/Curves.csv': 'Name|1|2.5\nCafé|-0.25|1500\nIce|1|2\n',
  'Content/Stats.csv': '---|BaseValue|MinValue|MaxValue\ncsvHealth|1500|-0.25|2000\n',
  'Content/Loot.csv': 'Name|Gold|Weight\nCafé|1500|-0.25\nChest|2|3\n',
  'Content/Tags.json': json([{ Tag: 'Table', DevComment: 'Café' }]),
  'Content/Curves.json': json([{ Name: 'Café', 1: -0.25, 2.5: 1500 }]),
  'Content/Stats.json': json([{ Name: 'jsonHealth', BaseValue: 1500 }]),
  'Content/Loot.json': json([{ Name: 'Café', Gold: 1500 }]),
};

async function read(files: Files) {
  const opened = await ContentLibrary.open(tempProject(files), DEFAULT_CONTENT_LIMITS);
  if (!opened.ok) return { problems: opened.error.map((each) => `error ${formatDiagnostic(each)}`) };
  const library = opened.value;
  const sections = ['curveTables', 'attributeSets', 'dataRegistries'];
  return {
    features: library.features.map(({ friendlyName, enabled }) => ({ friendlyName, enabled })),
    disabled: library.settings.disabledPlugins,
    tags: library
      .tags()
      .items.flatMap(({ name, comment, explicit }) => (explicit ? `${name} ${comment}` : [])),
    tables: sections.map((name) => library.definitions(name)?.map(({ definition }) => definition)),
    problems: library.warnings.map((each) => `warning ${formatDiagnostic(each)}`),
  };
}

function readEdited(names: RegExp, edit: Edit) {
  const edited = Object.entries(CLEAN).map(([name, text]) => {
    const plain = text.replaceAll('|', ',');
    return [name, names.test(name) ? edit(names === CSV ? text : plain) : plain];
  });
  return read(Object.fromEntries(edited));
}

const [ALL, JSON_FILES, CSV] = [/./, /\.(json|uplugin|uproject)$/, /\.csv$/];
const cells =
  (separator: string, edit: (cell: string) => string = (cell) => cell) =>
  (text: string) =>
    text.replaceAll(/[^|\n]+/g, edit).replaceAll('|', separator);
const rows = (edit: (lines: string[]) => string[]) => (text: string) =>
  cells(',')(edit(text.trim().split('\n')).join('\n'));
const grouped = (mark: string) => (cell: string) => cell.replace(/^(\d)(\d{3})$/, `$1${mark}$2`);

it('reads the clean files', async () => {
  expect(await readEdited(ALL, (text) => text)).toMatchObject({
    features: [{ friendlyName: 'Café', enabled: false }],
    tags: ['Cpp', 'Csv', 'Ini', 'Json', 'Table', 'Yaml'].map((name) => `${name} Café`),
    tables: [
      [
        { file: { Café: { 1: -0.25, 2.5: 1500 }, Ice: { 1: 1, 2.5: 2 } } },
        { file: { Café: { 1: -0.25, 2.5: 1500 } } },
      ],
      [{ initialValues: [{ initial: 1500, min: -0.25, max: 2000 }] }, { initialValues: [{ initial: 1500 }] }],
      [{ file: { Café: { Gold: 1500, Weight: -0.25 } } }, { file: { Café: { Gold: 1500 } } }],
    ],
    problems: [],
  });
});

it.each<[string, RegExp, Edit]>([
  ['a byte order mark and CRLF', ALL, (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['UTF-16', ALL, (text) => iconv.encode(text, 'utf-16le', { addBOM: true })],
  ['Windows-1252', ALL, (text) => iconv.encode(text, 'windows-1252')],
  ['CR alone, and the end mark of DOS', ALL, (text) => `${text.replaceAll('\n', '\r')}\u001A`],
  ['blank lines and spaces at the ends of lines', ALL, (text) => `\n${text.replaceAll('\n', '  \n\n')}`],
  [
    'comments and trailing commas',
    JSON_FILES,
    (text) => `// mine\n${text.replaceAll(/(["\d}\]e])(\n *[}\]])/g, '$1, /* so */$2')}`,
  ],
  ['a Markdown fence around them', ALL, (text) => `\`\`\`text\n${text.trimEnd()}\n\`\`\`\n`],
  ['no-break spaces from a web page', /\.yaml$/, (text) => text.replaceAll(' ', '\u00A0')],
  ['padded names', /s\.json$|Loot\.json$/, (text) => text.replace('"Name": "', '"Name": " ')],
  ['tabs and padding', CSV, cells('\t', (cell) => ` ${cell} `)],
  ['every cell quoted', CSV, cells(',', (cell) => `"${cell}"`)],
  ['commas for thousands', CSV, cells(',', (cell) => `"${grouped(',')(cell)}"`)],
  [
    'decimal commas, and points for thousands',
    CSV,
    cells(';', (cell) => grouped('.')(cell.replace('.', ','))),
  ],
  [
    'decimal commas, and spaces for thousands',
    CSV,
    cells(';', (cell) => grouped('\u00A0')(cell.replace('.', ','))),
  ],
  ['a true minus sign and wide digits', CSV, cells(',', (cell) => cell.replace(/^-0/, '\u2212０'))],
  ['a title that ends in a number', CSV, rows((lines) => ['Balance pass|2024', '||', ...lines])],
  ['the columns in another order', /Stats\.csv$/, (text) => text.replaceAll(/^([^,\n]+),(.*)$/gm, '$2,$1')],
  [
    'empty columns and rows after the last',
    CSV,
    rows((lines) => [...lines.map((line) => `${line}||`), '|||']),
  ],
])('reads them the same with %s', async (_how, names, edit) => {
  expect(await readEdited(names, edit)).toEqual(await readEdited(ALL, (text) => text));
});

it("skips a spreadsheet's row of totals, and says so", async () => {
  const { tables: found, problems } = await readEdited(
    /(Curves|Stats|Loot)\.csv$/,
    (text) => `${text}Total,3,4\n`,
  );
  expect(found).toEqual((await readEdited(ALL, (text) => text)).tables);
  expect(problems).toEqual(Array(3).fill(expect.stringMatching(/^warning .*\.csv:[34]: .*"Total".*skipped/)));
});

it('reports a bad cell once, and not again at each use of the names in its table', async () => {
  const { problems } = await read({
    'Content/A.gameplay.json': json({
      curveTables: { Damage: { file: 'Curves.csv' } },
      attributeSets: { Vitals: { initialValues: 'Stats.csv', attributes: { Health: {} } } },
      effects: { Hit: { modifiers: [{ attribute: 'Health', magnitude: { curve: 'Damage.Fire' } }] } },
    }),
    'Content/Curves.csv': 'Name,1,2\nFire,1,n/a',
    'Content/Stats.csv': 'Name,BaseValue\nHealth,n/a',
  });
  expect(problems).toEqual([expect.stringMatching(/Curves\.csv:2/), expect.stringMatching(/Stats\.csv:2/)]);
});

describe('what cannot be told', () => {
  it.each<[string, string, RegExp]>([
    ['Curves.csv', 'Title\nName,1,n/a\nUp,40,80', /^error .*:2: .*heading "n\/a" is not a number/],
    ['Curves.csv', 'Spell,1,Notes\nUp,40,', /^error .*:1: .*heading "Notes" is not a number/],
    ['Curves.csv', 'Name,1\nUp,"1,500"', /^error .*:2: .*may be 1500 or 1\.5.*Write 1500 or 1,5000/],
    ['Curves.csv', 'Name;1;2;3\nUp;0.5;0,5;1,500', /^error .*:2: .*may be 1500 or 1\.5/],
    ['Curves.csv', 'Name;1\nUp;1.500', /^warning .*:2: .*"1\.500" is read as 1\.5/],
    ['Curves.csv', 'Name,1\nUp,(20)', /^error .*:2: .*"\(20\)" is not a number/],
    ['Stats.csv', 'Name,BaseValue\ncsvHealth,1\nCSVHEALTH,2', /^error .*:3: .*given twice/],
    ['Loot.csv', 'Name,Gold\nA,1 200', /^warning .*:2: .*"1 200" is read as text/],
    ['Loot.csv', 'Name,Gold\nA,#DIV/0!', /^warning .*:2: .*spreadsheet's error/],
    ['Loot.csv', 'Name,Gold\nA,1\nB,about 5\nC,2', /^warning .*:3: .*rest of its column are numbers/],
    ['Loot.csv', '', /^error .*:1: .*No row has/],
    ['Tags.csv', 'Tag\n“Cold”', /^warning .*:2: .*Cold/],
    ['A.gameplay.yaml', 'tags:\n\t- A', /^error .*:2: .*Tabs are not allowed/],
    ['A.gameplay.yaml', 'tags:\n  - name: A\n    comment:', /^error .*:3: .*has no value/],
    [
      'A.gameplay.yaml',
      'effects:\n  A:\n    duration: 2,5',
      /^error .*:3: .*"2,5" is text.*a point for decimals/,
    ],
    ['A.gameplay.yaml', 'effects:\n  A: { duration: "2.5" }', /^error .*:2: .*"2.5" is text.*no quotes/],
    [
      'A.gameplay.yaml',
      'effects:\n  A: { duration: 2,5 }',
      /^error .*:2: .*comma before "5" splits a number/,
    ],
    [
      'A.gameplay.yaml',
      'curveTables:\n  A: { rows: { B: { 1: 1,500.5 } } }',
      /^error .*:2: .*splits a number/,
    ],
    ['A.gameplay.yaml', 'curveTables:\n  A: { rows: { B: { 1: 1,2: 3 } } }\ntags: 1', /^error .*:3: /],
    [
      'DefaultGame.ini',
      '[/Script/GameFeatures.GameFeaturesSubsystemSettings]\n+DisabledPlugins=Downloadable\n+DisabledPlugins=Wintr',
      /^warning .*:3: .*no plugin "Wintr". Did you mean "Winter"/,
    ],
    ['B.gameplay.json', '{\n“tags”: []\n}', /^error .*:2: .*not valid JSON.*“tags”/],
  ])('in %s, %j, is named with its line', async (name, text, message) => {
    const { problems } = await readEdited(new RegExp(`/${name}$`), () => text);
    expect(problems).toEqual([expect.stringMatching(message)]);
  });
});
