import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempProject } from '../fixtures/temp-project.js';
import { Program } from '../support/program.js';
import { startServer } from '../support/server.js';
import { PAGES, ROOT, type Page } from './pages.js';
import { expectExamplesToHold, hasExamples } from './walkthrough.js';

const filesOf = ({ blocks }: Page) =>
  blocks.flatMap(({ marks, text }) => (marks.file ? [[marks.file, text]] : []));

async function validate(folder: string) {
  const program = new Program(['validate', folder, '--json']);
  await program.exited;
  return JSON.parse(program.stdout);
}

test.each(PAGES.filter(hasExamples))('the examples in $path give what it shows', async (page) => {
  await expectExamplesToHold(page, await startServer());
});

test.each(PAGES.filter((page) => filesOf(page).length > 0))(
  'the files in $path are a valid project',
  async (page) => {
    const report = await validate(tempProject(Object.fromEntries(filesOf(page))));

    expect(report).toMatchObject({ ok: true, diagnostics: [] });
  },
);

test('the sample game is valid, with no warning', async () => {
  expect(await validate(join(ROOT, 'examples', 'arena'))).toMatchObject({ ok: true, diagnostics: [] });
});
