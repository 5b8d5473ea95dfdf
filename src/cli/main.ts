#!/usr/bin/env node
import { Command } from 'commander';
import type { ContentLimits } from '../content/types.js';
import { packageVersion } from '../server/platform/installation.js';
import { dropEmptySettings, limitOption } from './options.js';
import { replayCommand } from './replay.js';
import { serveCommand } from './serve.js';
import { simulateCommand } from './simulate.js';

const WRONG_USE = 2;

const validateCommand = new Command('validate')
  .description('check every feature of a project, with no server')
  .argument('<folder>', 'the project')
  .option('--json', 'print the result as JSON')
  .addOption(limitOption('maxFileBytes'))
  .addOption(limitOption('maxYamlAliases'))
  .addOption(limitOption('maxJsonDepth'))
  .addOption(limitOption('hookTimeoutSeconds'))
  .addHelpText(
    'after',
    '\nExits 0 with warnings only, and 1 with errors.\n\nExample:\n  gameplane validate ~/MyGame',
  )
  .action(async (folder: string, { json = false, ...limits }: ContentLimits & { json?: boolean }) => {
    const { runValidate } = await import('./validate.js');
    const exitCode = await runValidate(folder, { json, limits });
    // A project's code may have left timers running, and a pipe may not have taken all the output yet.
    process.stdout.write('', () => process.exit(exitCode));
  });

const program = new Command('gameplane')
  .description('A control plane for modular live games')
  .version(packageVersion())
  .addCommand(serveCommand())
  .addCommand(simulateCommand())
  .addCommand(replayCommand())
  .addCommand(validateCommand);

for (const command of [program, ...program.commands]) {
  command.exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : WRONG_USE));
}
dropEmptySettings(process.env);
await program.parseAsync();
