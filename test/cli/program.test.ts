import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PAGES } from '../docs/pages.js';
import { tempProject } from '../fixtures/temp-project.js';
import { runCommand } from '../support/cli.js';
import { Program } from '../support/program.js';
import { startServer } from '../support/server.js';

async function run(...args: string[]) {
  const program = new Program(args);
  return { code: await program.exited, stdout: program.stdout, stderr: program.stderr };
}

async function helpPages(path: string[]): Promise<{ path: string[]; text: string }[]> {
  const { stdout: text } = await run(...path, '--help');
  const listed = /^Commands:\n([^]*?)\n\n/m.exec(text)?.[1] ?? '';
  const pages = [{ path, text }];
  for (const [, name] of listed.matchAll(/^ {2}(?!help)([\w-]+)/gm))
    pages.push(...(await helpPages([...path, name])));
  return pages;
}

test('every command has help with examples, and every flag is documented', async () => {
  const pages = await helpPages([]);
  const prose = PAGES.map((page) => page.prose).join('');

  expect(pages.map(({ path }) => path.join(' '))).toContain('features activate');
  for (const { path, text } of pages) {
    expect(text.split(/^Examples?:$/m)[1], path.join(' ')).toContain(['gameplane', ...path].join(' '));
    // Its flags are checked against their own page, in test/docs.
    if (path[0] === 'serve') continue;
    for (const [, flag] of text.matchAll(/^ {2}(--[\w-]+)/gm))
      expect(prose.includes(`\`${flag}`), flag).toBe(true);
  }
});

test('a client command loads no package but its parser', async () => {
  const hook = `import { writeSync } from 'node:fs';
    export const load = (url, context, next) => (writeSync(2, url + '\\n'), next(url, context));`;
  const folder = tempProject({
    'hook.mjs': hook,
    'trace.mjs': "import { register } from 'node:module'; register('./hook.mjs', import.meta.url);",
  });
  const env = { NODE_OPTIONS: `--import "${join(folder, 'trace.mjs')}"` };

  const { code, stderr } = await runCommand(await startServer(), 'features list', env);

  expect(code).toBe(0);
  expect(new Set(stderr.match(/(?<=node_modules\/)[^/]+/g))).toEqual(new Set(['commander']));
});

test('init writes a project that validates and plays', async () => {
  const project = join(tempProject({}), 'games', 'My Game');
  expect(await run('init', project)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`"${project}"`),
  });
  expect(readdirSync(project)).toContain('My Game.uproject');
  expect(JSON.parse((await run('validate', project, '--json')).stdout)).toMatchObject({
    ok: true,
    diagnostics: [],
  });

  const server = await startServer({ project });
  await server.post('/v1/worlds', { id: 'w', clock: 'Manual', experience: 'Duel' });
  await server.post('/v1/worlds/w/actors', { id: 'a', class: 'Hero' });
  await server.post('/v1/worlds/w/actors', { id: 'b', class: 'Hero', location: { x: 200 } });
  await runCommand(server, 'features activate Festival');
  await server.post('/v1/worlds/w/actors/a/abilities/Strike/activate', { targets: ['b'] });
  await server.post('/v1/worlds/w/actors/b/abilities/Feast/activate');

  const { stdout } = await runCommand(server, 'actor w b');
  expect(stdout).toMatch(/^PartyHat +PartyHat +feature Festival$/m);
  expect(stdout).toMatch(/^Health +90 +90$/m);
});

test('init takes a fresh clone, and overwrites nothing', async () => {
  const clone = tempProject({ '.git/HEAD': 'main' });
  const used = tempProject({ 'notes.txt': 'mine' });

  expect(await run('init', clone)).toMatchObject({ code: 0 });
  expect(await run('init', used)).toMatchObject({ code: 1, stderr: expect.stringContaining('not empty') });
  expect(await run('init', join(used, 'notes.txt'))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('a file'),
  });
  expect(readdirSync(used)).toEqual(['notes.txt']);
  expect(readFileSync(join(used, 'notes.txt'), 'utf8')).toBe('mine');
});
