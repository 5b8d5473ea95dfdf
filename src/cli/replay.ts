import { Command } from 'commander';
import { conclude } from './offline/conclude.js';
import type { ReplayOptions } from './offline/run-replay.js';
import { setting, withContentLimits } from './options.js';

const HELP = `
Exits 1 if it diverges, and 2 if the file or the project is wrong.

Examples:
  curl http://127.0.0.1:3000/v1/worlds -d '{"id": "match", "record": true}'
  curl http://127.0.0.1:3000/v1/worlds/match/recording > match.json
  gameplane replay match.json --project ~/MyGame`;

export function replayCommand(): Command {
  return withContentLimits(new Command('replay'))
    .description("run a world's recording with no server, and say where it diverges")
    .argument('<file>', 'what GET /v1/worlds/{world}/recording answered')
    .addOption(setting('--project <folder>', 'the project to run it on (default: the sample game)'))
    .option('--json', 'print the result as JSON')
    .addHelpText('after', HELP)
    .action(async (file: string, options: ReplayOptions) => {
      const { runReplay } = await import('./offline/run-replay.js');
      await conclude(() => runReplay(file, options));
    });
}
