import { Command } from 'commander';
import { killCommand, liftCommand } from './features/kill.js';
import { listCommand } from './features/list.js';
import { moveCommands } from './features/moves.js';
import { showCommand } from './features/show.js';
import { examples } from './text.js';

export function featuresCommand(): Command {
  const command = new Command('features')
    .description("list a server's features, and change their targets")
    .addHelpText(
      'after',
      examples(
        'features list',
        'features activate Winter --reason "The season starts" --wait-fleet',
        'features kill Winter --reason "Snowballs crash the servers"',
      ),
    );
  for (const each of [listCommand(), showCommand(), ...moveCommands(), killCommand(), liftCommand()])
    command.addCommand(each);
  return command;
}
