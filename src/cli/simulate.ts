import { Command } from 'commander';
import { conclude } from './offline/conclude.js';
import type { SimulateOptions } from './offline/run-scenario.js';
import { withContentLimits } from './options.js';

const HELP = `
Exits 1 if an expectation fails, and 2 if the scenario or its project is wrong.

A scenario:
  project: ..
  experience: Deathmatch
  levels: [1, 5, 10]
  stopAtDeathOf: knight
  actors:
    mage: { team: 1 }
    knight: { team: 2, location: { x: 800 } }
  timeline:
    - { every: tick, actor: mage, cast: Fireball, target: knight }
  expect:
    - { timeToKill: knight, atMost: 7 }

Examples:
  gameplane simulate examples/arena/Scenarios/Fireball.yaml
  gameplane simulate Duel.yaml --project ~/MyGame --json`;

export function simulateCommand(): Command {
  return withContentLimits(new Command('simulate'))
    .description('play a scenario with no server, and print damage per second and time to kill')
    .argument('<scenario>', 'a YAML file of actors, timed commands and expectations')
    .option('--project <folder>', 'use this project in place of the one that the scenario names')
    .option('--json', 'print the result as JSON')
    .addHelpText('after', HELP)
    .action(async (file: string, options: SimulateOptions) => {
      const { runScenario } = await import('./offline/run-scenario.js');
      await conclude(() => runScenario(file, options));
    });
}
