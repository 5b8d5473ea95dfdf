// Runs the examples of the commands that need no server. A block marked `exit=1` shows how the one before it ends.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempProject } from '../fixtures/temp-project.js';
import { Program } from '../support/program.js';
import { startServer } from '../support/server.js';
import { commandsOf, parseCurl } from './curl.js';
import { readPage, ROOT, type Page } from './pages.js';
import { patternOf } from './walkthrough.js';

async function expectCommandsToHold({ blocks }: Page, cwd: string) {
  const shown = blocks.filter(({ marks }) => 'exit' in marks);
  expect(shown).not.toEqual([]);
  for (const block of shown) {
    const [, ...args] = blocks[blocks.indexOf(block) - 1]!.text.trim().split(' ');
    const program = new Program(args, { cwd });
    expect(await program.exited, program.stderr).toBe(Number(block.marks.exit));
    expect(program.stdout, block.place).toMatch(patternOf(block.text, ''));
  }
}

test('the scenario in docs/simulate.md gives what it shows', async () => {
  const page = readPage('docs/simulate.md');
  const files = page.blocks.flatMap(({ marks, text }) => (marks.file ? [[marks.file, text]] : []));

  await expectCommandsToHold(page, tempProject(Object.fromEntries(files)));
});

test('the recording in docs/replay.md replays as it shows', async () => {
  const page = readPage('docs/replay.md');
  const server = await startServer();
  for (const command of commandsOf(page.blocks[0]!.text)) {
    const { method, path, body, headers, output } = parseCurl(command, new Map());
    const { text } = await server.request(method, path, body, headers);
    if (output) writeFileSync(join(server.folder, output), text);
  }
  cpSync(join(ROOT, 'examples', 'arena'), join(server.folder, 'stronger'), { recursive: true });
  const combat = join(server.folder, 'stronger', 'Content', 'Combat.gameplay.yaml');
  writeFileSync(combat, readFileSync(combat, 'utf8').replace('magnitude: -2 ', 'magnitude: -3 '));

  await expectCommandsToHold(page, server.folder);
});

test.each(['simulate', 'replay'])('every flag of %s is documented on its page', async (command) => {
  const program = new Program([command, '--help']);
  await program.exited;
  const flags = program.stdout.match(/(?<=^ {2})--[\w-]+/gm) ?? [];

  expect(flags).not.toEqual([]);
  for (const flag of flags) expect(readPage(`docs/${command}.md`).prose).toContain(`\`${flag}\``);
});
