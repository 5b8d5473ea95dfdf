import { cpSync, existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { Command } from 'commander';
import { describeThrown } from '../engine/kernel/result.js';
import { STARTER_PROJECT } from '../server/platform/installation.js';
import { reportFailure } from './remote/failure.js';
import { plainLines, print } from './terminal.js';
import { examples } from './text.js';

export function initCommand(): Command {
  return new Command('init')
    .description('write a small working project')
    .argument('<folder>', 'a new or empty folder')
    .addHelpText('after', examples('init MyGame', 'serve --project MyGame --watch'))
    .action(async (folder: string) => {
      try {
        writeProject(resolve(folder));
      } catch (error) {
        return reportFailure(new Error(`Cannot write a project in ${folder}. ${describeThrown(error)}`));
      }
      await print(plainLines(nextSteps(folder)));
    });
}

function writeProject(folder: string): void {
  if (existsSync(folder)) {
    if (!statSync(folder).isDirectory()) throw new Error('It is a file. Name a new folder.');
    // A fresh clone has a .git, and is empty all the same.
    if (readdirSync(folder).some((name) => !name.startsWith('.')))
      throw new Error(
        'It is not empty. Name a new folder, or serve this one with "gameplane serve --project".',
      );
  }
  for (const entry of readdirSync(STARTER_PROJECT)) {
    const name = entry.endsWith('.uproject')
      ? `${basename(folder).replace(/^\.+/, '') || 'Game'}.uproject`
      : entry;
    cpSync(join(STARTER_PROJECT, entry), join(folder, name), { recursive: true, force: false });
  }
}

function nextSteps(folder: string): string {
  const path = /^[\w./\\:-]+$/.test(folder) ? folder : `"${folder}"`;
  return `Wrote a project in ${folder}, with a hero and the feature Festival.

Check it, and serve it:
  gameplane validate ${path}
  gameplane serve --project ${path} --watch

Then, in another terminal:
  gameplane features activate Festival`;
}
