import type { Command } from 'commander';
import type { Api, Connection, Update } from '../client/index.js';
import { addNames, wholeNumber } from './options.js';
import { clientCommand, stopSignal, withApi, type ClientFlags } from './remote/client-command.js';
import { plain, plainJson, print, warn } from './terminal.js';
import { examples } from './text.js';

interface EventsFlags extends ClientFlags {
  readonly stream: string;
  readonly types?: string[];
  readonly features?: string[];
  readonly actors?: string[];
  readonly after?: string;
  readonly count?: number;
}

type AnyEvent = Extract<Update, { type: 'events' }>['events'][number];

export function eventsCommand(): Command {
  return clientCommand('events', 'follow a stream, and resume after a break')
    .option('--stream <stream>', 'control, or worlds/ and an id', 'control')
    .option('--types <list>', 'only these types, or prefixes such as observer.*', addNames)
    .option('--features <list>', 'only events about these features', addNames)
    .option('--actors <list>', 'only events about these actors', addNames)
    .option('--after <cursor>', 'start after this cursor, not now')
    .option('--count <n>', 'exit after this many events', wholeNumber(1, Number.MAX_SAFE_INTEGER))
    .addHelpText(
      'after',
      examples('events --types "feature.*"', 'events --stream worlds/match-1 --actors hero-1 --json'),
    )
    .action((flags: EventsFlags) => withApi(flags, (api) => follow(api, flags)));
}

async function follow(api: Api, flags: EventsFlags): Promise<void> {
  const { url, key, json, stream, types, features, actors, after } = flags;
  const signal = stopSignal();
  // A subscription tries for ever, which would hide a mistyped address.
  const [{ createClient }] = await Promise.all([import('../client/client.js'), api.getHealth()]);
  const client = createClient({ url, key });
  const subscription = client.subscribe({ stream, types, features, actors, after, signal });
  subscription.ready.then(
    () => warn(`Following ${stream}. Stop with Ctrl+C.`),
    () => undefined,
  );
  tellOfBreaks(client.connection);
  let left = flags.count ?? Infinity;
  for await (const update of subscription.updates()) {
    if (update.type === 'snapshot') {
      warn('The server no longer has the events after the cursor, so some may be missing here.');
    } else if (update.events.length > 0) {
      const lines = update.events
        .slice(0, left)
        .map((event) => (json ? plainJson(event) : formatEvent(event)));
      left -= lines.length;
      if (!(await print(lines.join('\n'))) || left === 0) return;
    }
  }
  if (subscription.cursor) warn(`To go on from here: --after ${subscription.cursor}`);
}

function tellOfBreaks(connection: Connection): void {
  let hasBroken = false;
  connection.listen((state) => {
    if (state === 'reconnecting')
      warn(`${connection.error?.message ?? 'The connection broke'}. Reconnecting.`);
    if (state === 'connected' && hasBroken) warn('Reconnected.');
    hasBroken ||= state === 'reconnecting';
  });
}

function formatEvent({ at, seq, type, data }: AnyEvent): string {
  const fields = Object.entries<unknown>(data).map(
    ([name, value]) =>
      `${name}=${typeof value === 'string' && /^[\w.:/-]+$/.test(value) ? value : plainJson(value)}`,
  );
  return plain(`${at}  ${seq}  ${type}  ${fields.join(' ')}`);
}
