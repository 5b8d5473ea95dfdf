import { Command, InvalidArgumentError } from 'commander';
import { createApi, type Api } from '../../client/api.js';
import { settingsOf } from '../../client/settings.js';
import { describeThrown } from '../../engine/kernel/result.js';
import { setting } from '../options.js';
import { plainJson, print } from '../terminal.js';
import { reportFailure } from './failure.js';

// A person is waiting, so a server that is not there is reported within about a second.
const RETRY = { attempts: 4, firstDelayMs: 150 };

export interface ClientFlags {
  readonly url: string;
  readonly key?: string;
  readonly json?: true;
}

/** A command that talks to a server. */
export function clientCommand(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .addOption(setting('--url <url>', 'the server').default('http://127.0.0.1:3000').argParser(parseUrl))
    .addOption(setting('--key <key>', 'an API key; the variable keeps it out of the process list'))
    .option('--json', 'print JSON');
}

/** Runs a command's work. Whatever goes wrong is put in words, and sets the exit code. */
export async function withApi(flags: ClientFlags, work: (api: Api) => Promise<void>): Promise<void> {
  try {
    await work(createApi({ url: flags.url, key: flags.key, retry: RETRY }));
  } catch (error) {
    await reportFailure(error, flags.json);
  }
}

export async function show<Value>(
  { json }: ClientFlags,
  value: Value,
  format: (value: Value) => string,
): Promise<void> {
  await print(json ? plainJson(value, 2) : format(value));
}

/** Ends a command that runs until it is told to stop. A second signal ends the process as usual. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());
  return stop.signal;
}

function parseUrl(url: string): string {
  try {
    return settingsOf({ url: url.trim() }).url;
  } catch (error) {
    throw new InvalidArgumentError(describeThrown(error));
  }
}
