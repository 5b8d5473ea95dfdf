import { hostname } from 'node:os';
import { InvalidArgumentError, type Command } from 'commander';
import type { AgentState, Api, Transition } from '../client/index.js';
import { LADDER } from '../client/agent/ladder.js';
import { describeThrown } from '../engine/kernel/result.js';
import { addNames, oneOf, wholeNumber } from './options.js';
import { clientCommand, stopSignal, withApi, type ClientFlags } from './remote/client-command.js';
import { plain, plainJson, print, warn } from './terminal.js';
import { examples } from './text.js';

const HELP = `
The command runs in a shell, once for each step, with these variables:
  GAMEPLANE_FEATURE     the feature's name
  GAMEPLANE_TRANSITION  register, load, activate, deactivate, unload or unregister
  GAMEPLANE_FROM        the state before the step
  GAMEPLANE_STATE       the state after it
  GAMEPLANE_DESIRED     the state where the feature is going
  GAMEPLANE_DENIED      1 if the kill switch or the policy denies it, else 0
  GAMEPLANE_ACTIONS     its actions, as JSON

Exit 0 when the step is done, 75 to put off a step down, and anything else to report an error.
${examples(
  'agent --exec ./transition.sh --id eu-17 --label region=eu',
  `agent --exec 'rcon "$GAMEPLANE_TRANSITION" "$GAMEPLANE_FEATURE"' --state ArenaCore=Active`,
)}`;

interface AgentFlags extends ClientFlags {
  readonly exec: string;
  readonly id?: string;
  readonly label?: Record<string, string>;
  readonly state?: Record<string, AgentState>;
  readonly bootId?: string;
  readonly ttl: number;
  readonly timeout: number;
  readonly retry?: number;
}

export function agentCommand(): Command {
  return clientCommand(
    'agent',
    'join the fleet for a game server, and run a command for each step of a feature',
  )
    .requiredOption('--exec <command>', 'what to run', requireText)
    .option('--id <id>', "the agent's id (default: this machine's name)")
    .option('--label <name=value>', 'a label, for scopes and rollouts; repeat it for more', addPairs(String))
    .option(
      '--state <feature=state>',
      'where the game has a feature now (default: Installed)',
      addPairs(oneOf(LADDER)),
    )
    .option('--boot-id <text>', 'what tells this run of the game from the last (default: random)')
    .option('--ttl <seconds>', 'how long the server waits for a report', wholeNumber(1, 86_400), 60)
    .option('--timeout <seconds>', 'how long one step may take', wholeNumber(1, 86_400), 300)
    .option(
      '--retry <seconds>',
      'when to repeat a step (default: 30 if it failed, 5 if it was put off)',
      wholeNumber(1, 86_400),
    )
    .addHelpText('after', HELP)
    .action((flags: AgentFlags) => withApi(flags, (api) => runSidecar(api, flags)));
}

async function runSidecar(api: Api, flags: AgentFlags): Promise<void> {
  const signal = stopSignal();
  const stopped = new Promise((resolve) => signal.addEventListener('abort', resolve));
  const [{ startAgent }, { runStep }] = await Promise.all([
    import('../client/agent/agent.js'),
    import('./run-step.js'),
  ]);
  const id = flags.id ?? hostname().replace(/[^\w.:-]/g, '-');
  const retryMs = flags.retry && flags.retry * 1000;

  async function transition(step: Transition): Promise<unknown> {
    try {
      const outcome = await runStep(flags.exec, step, flags.timeout);
      tell(flags, step, outcome === 'hold' ? 'held' : 'done');
      return outcome;
    } catch (error) {
      tell(flags, step, 'failed', describeThrown(error));
      throw error;
    }
  }

  const agent = startAgent(api, {
    id,
    labels: flags.label,
    states: flags.state,
    bootId: flags.bootId,
    ttlSeconds: flags.ttl,
    retryMs,
    askAgainMs: retryMs,
    transition,
    onContact: (error) =>
      warn(
        error
          ? `${error.message}\nKeeping the last desired states, and trying again.`
          : 'In contact with the server.',
      ),
  });
  const running = agent.ready.then(() => {
    if (!signal.aborted) warn(`Registered as ${id} at ${api.url}. Stop with Ctrl+C.`);
    return stopped;
  });
  await Promise.race([running, stopped]).finally(() => agent.stop());
}

function tell(
  { json }: AgentFlags,
  { feature, step, from, to }: Transition,
  outcome: string,
  error?: string,
): void {
  const at = new Date().toISOString();
  const line = `${at}  ${feature}  ${from} -> ${to}  ${outcome}${error ? `: ${error}` : ''}`;
  void print(json ? plainJson({ at, feature, step, from, to, outcome, error }) : plain(line));
}

function requireText(text: string): string {
  // An unset variable in a script would otherwise report every step as done.
  if (text.trim() === '') throw new InvalidArgumentError('Expected a command.');
  return text;
}

function addPairs<Value>(
  parse: (text: string) => Value,
): (text: string, earlier?: Record<string, Value>) => Record<string, Value> {
  return (text, earlier = {}) => {
    const pairs = addNames(text).map((pair): [string, Value] => {
      const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
      if (name === undefined || value === undefined) throw new InvalidArgumentError('Expected name=value.');
      return [name, parse(value)];
    });
    return { ...earlier, ...Object.fromEntries(pairs) };
  };
}
