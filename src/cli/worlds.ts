import { Command } from 'commander';
import type { Item } from '../client/index.js';
import { clientCommand, show, withApi, type ClientFlags } from './remote/client-command.js';
import { examples, formatTable, rounded, type Row } from './text.js';

type World = Item<'listWorlds'>;

export function worldsCommand(): Command {
  const help = examples('worlds list', 'worlds list --json');
  const list = clientCommand('list', 'list the worlds, stopped ones included')
    .addHelpText('after', help)
    .action((flags: ClientFlags) =>
      withApi(flags, async (api) => show(flags, { items: await api.all('listWorlds') }, formatWorlds)),
    );
  return new Command('worlds')
    .description("look at a server's worlds")
    .addHelpText('after', help)
    .addCommand(list);
}

function formatWorlds({ items }: { items: readonly World[] }): string {
  if (items.length === 0) return 'No worlds.';
  return formatTable([
    ['WORLD', 'STATUS', 'CLOCK', 'TIME', 'ACTORS', 'EXPERIENCE', 'FEATURES'],
    ...items.map(rowOf),
  ]);
}

function rowOf(world: World): Row {
  const { id, status } = world;
  if (world.status !== 'Running')
    return [id, status, '-', '-', '-', '-', world.error ? `(${world.error.message})` : '-'];
  const { clock, time, actorCount, experience, activeFeatures } = world;
  return [
    id,
    status,
    clock,
    rounded(time),
    `${actorCount}`,
    experience?.name ?? '-',
    activeFeatures.join(', ') || '-',
  ];
}
