// A rule with a wrong pattern passes for ever, so each one is shown a file that breaks it.
import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { tempProject, type Files } from '../fixtures/temp-project.js';

const ROOT = fileURLToPath(new URL('../../', import.meta.url));
const CONFIGS = ['.dependency-cruiser.cjs', '.oxlintrc.json', 'tsconfig.json', 'package.json'];

function runOn(files: Files, tool: string, args: readonly string[]): string {
  const configs = Object.fromEntries(CONFIGS.map((name) => [name, readFileSync(join(ROOT, name))]));
  const cwd = tempProject({ ...configs, ...files });
  symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'), 'junction');
  return spawnSync(process.execPath, [join(ROOT, 'node_modules', tool), ...args], { cwd, encoding: 'utf8' })
    .stdout;
}

const BAD_IMPORTS = [
  ['src/engine/tags/up.ts', '../world/leaf.js', 'engine-tags-imports-down'],
  ['src/engine/world/out.ts', '../../content/leaf.js', 'top-engine-imports-down'],
  ['src/protocol/sideways.ts', '../content/leaf.js', 'top-protocol-imports-down'],
  ['src/server/events/up.ts', '../worlds/leaf.js', 'server-events-imports-down'],
  ['src/server/utils/stray.ts', '../worlds/leaf.js', 'server-folder-has-a-rank'],
  ['src/engine/kernel/disk.ts', 'node:fs', 'portable-code-has-no-node'],
  ['src/protocol/nest.ts', '@nestjs/common', 'frameworks-stay-in-the-server'],
  ['src/content/orm.ts', 'typeorm', 'frameworks-stay-in-the-server'],
  ['src/cli/socket.ts', 'socket.io', 'frameworks-stay-in-the-server'],
  ['src/server/events/driver.ts', 'sqlite3', 'one-file-names-the-driver'],
  ['src/server/events/schema.ts', '../../../migrations/leaf.js', 'only-the-database-runs-migrations'],
  ['migrations/source.ts', '../src/content/leaf.js', 'migrations-stand-alone'],
  ['src/console/inside.tsx', '../engine/world/leaf.js', 'the-console-is-a-client'],
  ['src/content/missing.ts', './nowhere.js', 'imports-resolve'],
  ['src/content/ping.ts', './pong.js', 'no-cycles'],
] as const;

test('the import rules refuse each kind of wrong import, even of a type', () => {
  const importing = (path: string) => `import type * as other from '${path}';\nexport type A = typeof other;`;
  const leaves = ['src/engine/world', 'src/content', 'src/server/worlds', 'migrations'];
  const files = {
    ...Object.fromEntries(leaves.map((folder) => [`${folder}/leaf.ts`, 'export const leaf = 1;'])),
    ...Object.fromEntries(BAD_IMPORTS.map(([file, path]) => [file, importing(path)])),
    'src/content/pong.ts': importing('./ping.js'),
    'src/content/down.ts': importing('../engine/world/leaf.js'),
    'src/engine/kernel/exempt.test.ts': importing('node:fs'),
  };

  const output = runOn(files, 'dependency-cruiser/bin/dependency-cruise.mjs', ['src', 'migrations']);

  const found = Array.from(output.matchAll(/error\S* (\S+): \S*?((?:src|migrations)\/[\w/.]+)/g));
  expect(found.map(([, rule, file]) => `${file} ${rule}`).sort()).toEqual(
    BAD_IMPORTS.map(([file, , rule]) => `${file} ${rule}`).sort(),
  );
});

test('types may cycle inside effects, and values may not', () => {
  const files = {
    'src/engine/effects/layer.ts': "import { part } from './part.js';\nexport const layer = [part];",
    'src/engine/effects/part.ts':
      "import type { layer } from './layer.js';\nexport const part = 1;\nexport type Layer = typeof layer;",
    'src/engine/effects/ping.ts': "import { pong } from './pong.js';\nexport const ping = () => pong;",
    'src/engine/effects/pong.ts': "import { ping } from './ping.js';\nexport const pong = () => ping;",
  };

  const output = runOn(files, 'dependency-cruiser/bin/dependency-cruise.mjs', ['src']);

  const found = Array.from(output.matchAll(/error\S* (\S+): \S*?(src\/[\w/.]+)/g));
  expect(found.map(([, rule, file]) => `${file} ${rule}`)).toEqual([
    'src/engine/effects/ping.ts no-run-time-cycles',
  ]);
});

test('the SDK may take types from the protocol, and no values', () => {
  const files = {
    'src/protocol/leaf.ts': 'export const leaf = 1;',
    'src/client/light.ts': "import type { leaf } from '../protocol/leaf.js';\nexport type A = typeof leaf;",
    'src/client/heavy.ts': "import { leaf } from '../protocol/leaf.js';\nexport const a = leaf;",
  };

  const output = runOn(files, 'dependency-cruiser/bin/dependency-cruise.mjs', ['src']);

  expect(output).toMatch(/the-sdk-takes-only-types.*heavy/);
  expect(output).not.toContain('light');
});

test('the console may take no values from the protocol, write no raw HTML and have no long file', () => {
  const files = {
    'src/protocol/leaf.ts': 'export const leaf = 1;',
    'src/console/heavy.tsx': "import { leaf } from '../protocol/leaf.js';\nexport const a = leaf;",
    'src/console/raw.tsx': "export const a = <p dangerouslySetInnerHTML={{ __html: '' }} />;",
    'src/console/long.tsx': `export const a = [${'1,\n'.repeat(301)}];`,
  };

  const imports = runOn(files, 'dependency-cruiser/bin/dependency-cruise.mjs', ['src']);
  const { diagnostics } = JSON.parse(runOn(files, 'oxlint/bin/oxlint', ['--format', 'json', 'src']));

  expect(imports).toMatch(/the-console-takes-only-types.*heavy/);
  expect(diagnostics.map(({ code }) => code).sort()).toEqual(['eslint(max-lines)', 'react(no-danger)']);
});

test('the linter keeps clocks, timers and Math.random out of the engine, and only there', () => {
  const code = 'export const a = [Math.random(), Date.now(), new Date(), setTimeout, performance.now()];';
  const files = { 'src/engine/kernel/impure.ts': code, 'src/server/impure.ts': code };

  const { diagnostics } = JSON.parse(runOn(files, 'oxlint/bin/oxlint', ['--format', 'json', 'src']));

  expect(diagnostics).toMatchObject(
    Array.from({ length: 5 }, () => ({
      code: expect.stringContaining('no-restricted'),
      filename: expect.stringContaining('engine'),
    })),
  );
});
