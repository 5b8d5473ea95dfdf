// Vitest rewrites dynamic imports, so these run the built library in a process of its own.
import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { featureFiles, tempProject, type Files } from '../../../test/fixtures/temp-project.js';

const BUILT = new URL('../../../dist/src/content/', import.meta.url).href;
const HELPER = 'Plugins/GameFeatures/Winter/Source/lib/name.js';

function loadWinter(files: Files, afterwards = '') {
  const script = `
    import { writeFileSync } from 'node:fs';
    import { ContentLibrary } from '${BUILT}library.js';
    import { DEFAULT_CONTENT_LIMITS } from '${BUILT}limits.js';
    const { value: library } = await ContentLibrary.open('.', DEFAULT_CONTENT_LIMITS);
    await library.register('Winter', { disallowedActions: [] });
    const load = async () => console.log((await library.load('Winter')).error?.message ?? library.observers[0]());
    await load();
    ${afterwards}`;
  const cwd = tempProject({ ...files, 'run.mjs': script });
  const { stdout, stderr } = spawnSync(process.execPath, ['run.mjs'], { cwd, encoding: 'utf8' });
  return (stdout + stderr).replaceAll('Plugins/GameFeatures/Winter/Source/', '').trim();
}

const code = `import 'node:path';
import { name } from './lib/name.js';
export default async ({ addObserver }) => addObserver(() => name);`;

it('imports the code and its own imports afresh at each load', () => {
  const files = { ...featureFiles('Winter', { code }), [HELPER]: 'export const name = "first";' };
  const edit = `writeFileSync('${HELPER}', 'export const name = "second";'); library.unload('Winter'); await load();`;
  expect(loadWinter(files, edit)).toBe('first\nsecond');
});

it.each(['{ "type": "commonjs" }', '{}'])(
  'reads UTF-16 as a module, silently, under the package.json %s',
  (manifest) => {
    const helper = Buffer.from('\uFEFFexport const name = "été";', 'utf16le');
    const files = {
      ...featureFiles('Winter', { code: `\uFEFF${code}` }),
      [HELPER]: helper,
      'package.json': manifest,
    };
    expect(loadWinter(files)).toBe('été');
  },
);

it.each([
  ['a syntax error', '\n\nexport const name = ;', /^lib\/name\.js:3: Unexpected token/],
  ['a throw', 'export const name = 1;\nthrow new Error("no snow");', /^lib\/name\.js:2: no snow$/],
  [
    'a missing export',
    'export const other = 1;',
    /^gameplay\.js:2: .*does not provide an export named 'name'/,
  ],
  ['a missing file', null, /^gameplay\.js: There is no file lib\/name\.js/],
])('says where %s is', (_what, helper, message) => {
  expect(loadWinter({ ...featureFiles('Winter', { code }), [HELPER]: helper })).toMatch(message);
});

it.each([
  ['export default {};', /^gameplay\.js: Its default export must be a function/],
  ['export default (registry) => {\n  registry.addAction({});\n};', /^gameplay\.js:2: addAction: name/],
])('explains the misuse in %j', (misuse, message) => {
  expect(loadWinter(featureFiles('Winter', { code: misuse }))).toMatch(message);
});
