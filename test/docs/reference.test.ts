import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { findPostgres } from '../../bench/support/postgres.js';
import { COMMANDS, QUERIES } from '../../src/engine/world/commands.js';
import { STOCK_SECTIONS, STOCK_TYPES } from '../../src/engine/world/stock.js';
import { CONTROL_EVENTS } from '../../src/protocol/control-events.js';
import { PROBLEMS } from '../../src/protocol/problems.js';
import { WORLD_EVENTS } from '../../src/protocol/worlds/events.js';
import { flagOf, LIMITS, type LimitName } from '../../src/server/platform/limits.js';
import { ownPostgres } from '../support/postgres.js';
import { Program } from '../support/program.js';
import { startServer } from '../support/server.js';
import { PAGES, readPage, ROOT } from './pages.js';

const captures = (text: string, pattern: RegExp) => Array.from(text.matchAll(pattern), (match) => match[1]!);

function expectMentions(path: string, names: readonly string[]): void {
  const { prose } = readPage(path);
  expect(names).not.toEqual([]);
  expect(names.filter((name) => !prose.includes(`\`${name}\``))).toEqual([]);
}

/** Stricter than a mention: each name must be in the first cell of a table row. */
function expectRows(path: string, names: readonly string[]): void {
  const listed = captures(readPage(path).prose, /^\| (.*?) \|/gm).flatMap((cell) =>
    captures(cell, /`([^`]+)`/g),
  );
  expect(names).not.toEqual([]);
  expect(names.filter((name) => !listed.includes(name))).toEqual([]);
}

/** The second cell of each table row, by the code in its first. */
function rowsOf(path: string): Record<string, string> {
  const rows = readPage(path).prose.matchAll(/^\| `([^`]+)` +\| (.*?) +\|/gm);
  return Object.fromEntries(Array.from(rows, ([, name, value]) => [name, value]));
}

function anchorsOf(path: string): string[] {
  return captures(readPage(path).prose, /^#+ (.*)$/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

test.each(PAGES)('the relative links in $path lead somewhere', ({ path, prose }) => {
  const broken = captures(prose, /\]\((?!https?:)([^)]+)\)/g).filter((link) => {
    const [file, anchor] = link.split('#');
    const target = file ? join(dirname(path), file) : path;
    return !existsSync(join(ROOT, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });

  expect(broken).toEqual([]);
});

test('the README links to every page', () => {
  const { prose } = readPage('README.md');

  expect(PAGES.map(({ path }) => path).filter((path) => !prose.includes(`](${path})`))).toEqual([
    'README.md',
  ]);
});

test.each(['serve', 'validate'])('every flag of %s is documented', async (command) => {
  const program = new Program([command, '--help']);
  await program.exited;

  expectMentions('docs/running.md', captures(program.stdout, /^ {2}(--[\w-]+)/gm));
});

test('every limit is documented with its default', () => {
  const defaults = Object.entries(LIMITS).map(([name, { byDefault }]) => [
    flagOf(name as LimitName),
    // This one depends on the machine.
    name === 'maxWorkers' ? 'cores less one, at least 1' : byDefault.toLocaleString('en-US'),
  ]);

  expect(rowsOf('docs/running.md')).toMatchObject(Object.fromEntries(defaults));
});

test('every problem code is documented with its status', () => {
  const statuses = Object.entries(PROBLEMS).map(([code, { status }]) => [code, String(status)]);

  expect(rowsOf('docs/api.md')).toEqual(Object.fromEntries(statuses));
});

test('every control event is documented', () => {
  expectMentions('docs/events.md', Object.keys(CONTROL_EVENTS));
});

test.each([
  ['world event', 'docs/events.md', Object.keys(WORLD_EVENTS)],
  ['command', 'docs/worlds.md', COMMANDS.all.map(({ type }) => type)],
  ['query', 'docs/worlds.md', QUERIES.all.map(({ type }) => type)],
  ['stock action', 'docs/actions.md', STOCK_TYPES.actions.map(({ name }) => name)],
  ['section', 'docs/project-files.md', STOCK_SECTIONS.map(({ name }) => name)],
])('every %s has a row in %s', (_kind, path, names) => {
  expectRows(path, names);
});

test.each([
  ['step', 'docs/steps.md', STOCK_TYPES.steps],
  ['effect component', 'docs/effect-components.md', STOCK_TYPES.effectComponents],
])('every %s has a section in %s, with its fields and an example', (_kind, path, types) => {
  const { prose, blocks } = readPage(path);
  const sections = prose.split(/^#+ /m);
  const examples = blocks.flatMap(({ text }) => captures(text, /\btype: (\w+)/g));
  // The fields that all waits share are described once.
  const shared = ['timeout', 'onTimeout'];

  const gaps = types.flatMap(({ name, schema }) => {
    const section = sections.find((text) => text.split('\n', 1)[0]!.split(', ').includes(name));
    if (!section) return [`${name} has no section`];
    const fields = schema instanceof z.ZodObject ? Object.keys(schema.shape) : [];
    return [
      ...(examples.includes(name) ? [] : [`${name} has no example`]),
      ...fields
        .filter((field) => !shared.includes(field) && !section.includes(`\`${field}\``))
        .map((field) => `${name} lacks ${field}`),
    ];
  });

  expect(types).not.toEqual([]);
  expect(gaps).toEqual([]);
});

test('every targeting task has a row in docs/targeting.md, which names its fields', () => {
  const tasks = STOCK_TYPES.targetingTasks;
  const fields = tasks.flatMap(({ schema }) =>
    schema instanceof z.ZodObject ? Object.keys(schema.shape) : [],
  );
  const named = captures(readPage('docs/targeting.md').prose, /`(\w+)\??`/g);

  expectRows(
    'docs/targeting.md',
    tasks.map(({ name }) => name),
  );
  expect(fields).not.toEqual([]);
  expect(fields.filter((field) => !named.includes(field))).toEqual([]);
});

test('every metric is documented', async () => {
  // A cluster has a few more.
  const options = findPostgres() ? { db: (await ownPostgres()).url } : {};
  const { text } = await (await startServer(options)).get('/metrics');

  expectMentions('docs/operations.md', captures(text, /^# TYPE (gameplane_\w+)/gm));
});
