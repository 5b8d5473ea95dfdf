import { Option, type Command } from 'commander';
import type { Feature, Input } from '../../client/index.js';
import { FEATURE_STATES } from '../../engine/features/states.js';
import { clientCommand, show, withApi, type ClientFlags } from '../remote/client-command.js';
import { oneOf } from '../options.js';
import { plainLines, print } from '../terminal.js';
import { examples, formatTable } from '../text.js';

type ListFlags = ClientFlags & Pick<Input<'listFeatures'>, 'state'> & { readonly csv?: true };

export function listCommand(): Command {
  return clientCommand('list', 'list the features, with their states and targets')
    .option('--state <state>', 'only those in this state', oneOf(FEATURE_STATES))
    .addOption(new Option('--csv', 'print CSV').conflicts('json'))
    .addHelpText('after', examples('features list', 'features list --state Active --json'))
    .action((flags: ListFlags) =>
      withApi(flags, async (api) => {
        const input = { state: flags.state };
        if (!flags.csv) return show(flags, { items: await api.all('listFeatures', input) }, formatFeatures);
        const csv: unknown = await api.listFeatures(input, { headers: { accept: 'text/csv' } });
        await print(plainLines(String(csv).trimEnd()));
      }),
    );
}

function formatFeatures({ items }: { items: readonly Feature[] }): string {
  if (items.length === 0) return 'No features.';
  return formatTable([
    ['FEATURE', 'STATE', 'TARGET', 'NOTE'],
    ...items.map((feature) => [feature.name, feature.state, feature.targetState, noteOn(feature)]),
  ]);
}

/** The likeliest reason why its state is not its target. */
export function noteOn({ error, deniedReason, holders, pausers, state, targetState }: Feature): string {
  if (error) return error.message;
  if (deniedReason !== null) return `denied: ${deniedReason}`;
  if (state === 'Deactivating' && pausers.length > 0)
    return `paused by ${pausers.map(({ tag }) => tag).join(', ')}`;
  const holding = state === targetState ? [] : holders.filter((holder) => holder.state === state);
  return holding.length > 0 ? `held by ${holding.map(({ name }) => name).join(', ')}` : '';
}
