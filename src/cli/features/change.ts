import { Option, type Command } from 'commander';
import type { Api, Feature, Plan } from '../../client/index.js';
import { wholeNumber } from '../options.js';
import { clientCommand, show, type ClientFlags } from '../remote/client-command.js';
import { plain } from '../terminal.js';
import { formatTable } from '../text.js';
import { formatFleet, waitForFleet } from './fleet.js';
import { noteOn } from './list.js';

export interface ChangeFlags extends ClientFlags {
  readonly cascade?: true;
  readonly dryRun?: true;
  readonly reason?: string;
  readonly wait: boolean;
  readonly waitFleet?: true;
  readonly timeout: number;
}

/** A command that sets a feature moving, and waits for it. */
export function waitingCommand(name: string, description: string): Command {
  return clientCommand(name, description)
    .argument('<name>', 'the feature')
    .option('--wait-fleet', 'wait for the agents too, and exit 1 if one fails')
    .addOption(new Option('--no-wait', 'return as soon as the request is stored').conflicts('waitFleet'))
    .option(
      '--timeout <seconds>',
      'how long to wait for the server, and then for the fleet',
      wholeNumber(1, 86_400),
      600,
    );
}

/** They all take the same flags, so a script can swap the verb. */
export function changeCommand(name: string, description: string): Command {
  return waitingCommand(name, description)
    .option('--reason <text>', 'why, for the audit trail')
    .option('--cascade', 'when lowering, also lower the features that need this one')
    .option('--dry-run', 'change nothing, and print what would move');
}

/** The server refuses a state request that ends in an error, but neither a repeat of it nor a lift. */
export function requireSound(feature: Feature, { wait }: ChangeFlags): void {
  if (wait && feature.state.startsWith('Error')) throw new Error(describeState(feature));
}

export function describeState(feature: Feature): string {
  const { name, state, targetState } = feature;
  const asides = [state !== targetState && `target ${targetState}`, noteOn(feature)].filter(Boolean);
  return plain(`${name} is ${state}${asides.length > 0 ? ` (${asides.join('; ')})` : ''}.`);
}

export function formatPlan({ plan }: Plan): string {
  if (plan.length === 0) return 'Nothing would move.';
  return formatTable([
    ['FEATURE', 'FROM', 'TO'],
    ...plan.map(({ feature, from, to }) => [feature, from, to]),
  ]);
}

/** Prints how the feature stands, once the fleet has followed if that was asked for. */
export async function conclude(api: Api, feature: Feature, flags: ChangeFlags): Promise<void> {
  if (!flags.waitFleet) return show(flags, feature, describeState);
  const { fleet, failure } = await waitForFleet(api, feature.name, flags.timeout);
  await show(flags, { ...feature, fleet }, () => `${describeState(feature)}\n${formatFleet(fleet)}`);
  if (failure) throw new Error(failure);
}
