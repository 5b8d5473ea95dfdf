import { Command } from 'commander';
import type { ContentLimits } from '../content/types.js';
import { packageVersion } from '../server/platform/installation.js';
import { actorCommand } from './actor.js';
import { agentCommand } from './agent.js';
import { backupCommand } from './backup.js';
import { demoFleetCommand } from './demo-fleet.js';
import { eventsCommand } from './events.js';
import { featuresCommand } from './features.js';
import { initCommand } from './init.js';
import { migrateCommand } from './migrate.js';
import { withContentLimits } from './options.js';
import { WRONG_USE } from './remote/failure.js';
import { replayCommand } from './replay.js';
import { serveCommand } from './serve.js';
import { simulateCommand } from './simulate.js';
import { examples } from './text.js';
import { worldsCommand } from './worlds.js';

function validateCommand(): Command {
  return withContentLimits(new Command('validate'))
    .description('check every feature of a project, with no server')
    .argument('<folder>', 'the project')
    .option('--json', 'print the result as JSON')
    .addHelpText(
      'after',
      '\nExits 0 with warnings only, and 1 with errors.\n\nExamples:\n  gameplane validate ~/MyGame',
    )
    .action(async (folder: string, { json = false, ...limits }: ContentLimits & { json?: boolean }) => {
      const { runValidate } = await import('./validate.js');
      const exitCode = await runValidate(folder, { json, limits });
      // A project's code may have left timers running, and a pipe may not have taken all the output yet.
      process.stdout.write('', () => process.exit(exitCode));
    });
}

export function createProgram(): Command {
  const program = new Command('gameplane')
    .description('A control plane for modular live games')
    .version(packageVersion())
    .addHelpText('after', examples('init MyGame', 'serve --project MyGame', 'features activate --help'))
    .addCommand(initCommand())
    .addCommand(serveCommand())
    .addCommand(backupCommand())
    .addCommand(migrateCommand())
    .addCommand(validateCommand())
    .addCommand(simulateCommand())
    .addCommand(replayCommand())
    .addCommand(featuresCommand())
    .addCommand(eventsCommand())
    .addCommand(worldsCommand())
    .addCommand(actorCommand())
    .addCommand(agentCommand())
    .addCommand(demoFleetCommand());
  explainWrongUse(program, program.name());
  return program;
}

function explainWrongUse(command: Command, path: string): void {
  command
    .showHelpAfterError(`See "${path} --help".`)
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : WRONG_USE));
  for (const child of command.commands) explainWrongUse(child, `${path} ${child.name()}`);
}
