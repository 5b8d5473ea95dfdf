import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build } from 'vite';
import { expect, test } from 'vitest';
import { createClient } from '../../src/client/index.js';
import { ROUTE_TABLE } from '../../src/client/route-table.js';
import { ROUTE_GROUPS } from '../../src/protocol/routes.js';
import type { Json } from '../support/client.js';

const ROOT = fileURLToPath(new URL('../../', import.meta.url));
const routes = Object.values(ROUTE_GROUPS).flatMap((group) => Object.entries(group));

test('every route is a method, and none hides another member of the client', () => {
  const members = Object.keys(createClient({ url: 'http://server.test' }));
  const own = ['url', 'request', 'each', 'all', 'connection', 'subscribe', 'commands', 'send', 'close'];

  expect(Object.keys(ROUTE_TABLE)).toEqual(routes.map(([name]) => name));
  expect(members.sort()).toEqual([...Object.keys(ROUTE_TABLE), ...own].sort());
});

test("no route's path, query and body share a field's name, since they are given as one object", () => {
  const clashes = routes.flatMap(([name, { params, query, body }]) =>
    [params, query, body]
      .flatMap((schema: Json) => Object.keys(schema?.shape ?? {}))
      .filter((field, index, fields) => fields.indexOf(field) !== index)
      .map((field) => `${name}.${field}`),
  );

  expect(clashes).toEqual([]);
});

test('the built package types what is sent and what comes back', () => {
  const flags = '--noEmit --strict --skipLibCheck --module nodenext --target es2023 --types node'.split(' ');
  const args = ['node_modules/typescript/bin/tsc', ...flags, 'test/client/typed-use.ts'];

  const { stdout, status } = spawnSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8' });

  expect({ stdout, status }).toEqual({ stdout: '', status: 0 });
});

test('a browser bundle holds only the SDK and its socket, in under 30 KB', async () => {
  const { output }: Json = await build({
    configFile: false,
    logLevel: 'silent',
    root: ROOT,
    resolve: { conditions: ['module', 'browser', 'production'] },
    build: {
      write: false,
      rolldownOptions: { input: 'dist/src/client/index.js', preserveEntrySignatures: 'strict' },
    },
  });

  const modules: string[] = output.flatMap((chunk: Json) => chunk.moduleIds);
  expect(modules.filter((id) => !/src\/client\/|(socket|engine)\.io|^\0/.test(id))).toEqual([]);
  expect(gzipSync(output.map((chunk: Json) => chunk.code).join('')).length).toBeLessThan(30_000);
});
