import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { LADDER } from '../client/agent/ladder.js';
import type { AgentOptions, Api } from '../client/index.js';
import { wholeNumber } from './options.js';
import { clientCommand, show, stopSignal, withApi, type ClientFlags } from './remote/client-command.js';
import { count, examples } from './text.js';

const MOST_AGENTS = 1000;
const REGIONS = ['eu', 'us', 'eu', 'asia', 'us', 'eu', 'us'] as const;
const CANARY_EVERY = 10;
const SLOW_EVERY = 12;
const SLOWNESS = 6;

const HELP = `
They run no game. Each has the label simulated=true, a region and a ring, and one in ${SLOW_EVERY} is slow.
The server counts them as it does any agent, so keep them away from a real fleet.
${examples('demo-fleet', 'demo-fleet --agents 500 --failing 3')}`;

interface DemoFlags extends ClientFlags {
  readonly agents: number;
  readonly failing: number;
  readonly stepMs: number;
}

export function demoFleetCommand(): Command {
  return clientCommand('demo-fleet', "run simulated agents, to try rollouts and the console's Fleet page")
    .option('--agents <n>', 'how many', wholeNumber(1, MOST_AGENTS), 120)
    .option('--failing <n>', 'how many of them fail to activate a feature', wholeNumber(0, MOST_AGENTS), 0)
    .option('--step-ms <n>', 'about how long a step takes', wholeNumber(0, 60_000), 600)
    .addHelpText('after', HELP)
    .action((flags: DemoFlags) => withApi(flags, (api) => runFleet(api, flags)));
}

async function runFleet(api: Api, flags: DemoFlags): Promise<void> {
  const signal = stopSignal();
  const stopped = new Promise((resolve) => signal.addEventListener('abort', resolve));
  const [{ startAgent }, features] = await Promise.all([
    import('../client/agent/agent.js'),
    api.all('listFeatures'),
  ]);
  // They start where the server is, as a fleet that has been up for a while would.
  const states = Object.fromEntries(
    features.map(({ name, state }) => [name, LADDER.find((each) => each === state) ?? 'Installed']),
  );
  const agents = Array.from({ length: flags.agents }, (_, index) =>
    startAgent(api, { ...simulate(index, flags), states }),
  );
  const running = Promise.all(agents.map(({ ready }) => ready)).then(async () => {
    const page = `${api.url}/#/fleet`;
    if (!signal.aborted)
      await show(
        flags,
        { agents: agents.length, page },
        () => `Running ${count(agents.length, 'simulated agent')}. See ${page}, and stop with Ctrl+C.`,
      );
    return stopped;
  });
  await Promise.race([running, stopped]).finally(() => Promise.all(agents.map((agent) => agent.stop())));
}

function simulate(index: number, { agents, failing, stepMs }: DemoFlags): AgentOptions {
  const region = REGIONS[index % REGIONS.length] ?? 'eu';
  const pace = (index + 1) % SLOW_EVERY === 0 ? stepMs * SLOWNESS : stepMs;
  return {
    id: `simulated-${region}-${String(index + 1).padStart(String(agents).length, '0')}`,
    labels: { simulated: 'true', region, ring: index % CANARY_EVERY === 0 ? 'canary' : 'main' },
    async transition({ feature, step, signal }) {
      await sleep(pace * (0.5 + Math.random()), undefined, { signal });
      if (step === 'activate' && index >= agents - failing)
        throw new Error(`Simulated failure: ${feature}.pak is damaged.`);
    },
  };
}
