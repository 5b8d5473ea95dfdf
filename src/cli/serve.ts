import { join, resolve } from 'node:path';
import { Command } from 'commander';
import type { LevelWithSilent } from 'pino';
import type { Config } from '../server/platform/config.js';
import { StartError } from '../server/platform/errors.js';
import { SAMPLE_PROJECT } from '../server/platform/installation.js';
import { LIMITS, type LimitName, type Limits } from '../server/platform/limits.js';
import { surviveProjectErrors } from '../server/platform/stray-errors.js';
import { describeStart } from './banner.js';
import { addOrigins, limitOption, setting, wholeNumber } from './options.js';

interface ServeOptions extends Limits {
  readonly project?: string;
  readonly db: string;
  readonly host: string;
  readonly port: number;
  readonly watch?: true;
  readonly corsOrigin?: string[];
  readonly logLevel: LevelWithSilent;
}

export const DEFAULT_DB = join('.gameplane', 'gameplane.db');
const DEFAULT_HOST = '127.0.0.1';

const EXAMPLES = `
Set GAMEPLANE_ADMIN_KEY to require a key.

Examples:
  gameplane serve
  gameplane serve --project ~/MyGame --watch
  gameplane serve --project /srv/game --db /data/gameplane.db --host 0.0.0.0`;

export function serveCommand(): Command {
  const command = new Command('serve')
    .description('serve a project over HTTP and WebSocket')
    .addOption(
      setting(
        '--project <folder>',
        'an Unreal project, or a folder laid out like one (default: the sample game)',
      ),
    )
    .addOption(setting('--db <file>', 'the SQLite file').default(DEFAULT_DB))
    .addOption(setting('--host <host>', 'the address to listen on').default(DEFAULT_HOST))
    .addOption(
      setting('--port <port>', 'the port to listen on; 0 picks a free one')
        .default(3000)
        .argParser(wholeNumber(0, 65_535)),
    )
    .option('--watch', 'rescan on save, and reload the features that changed')
    .addOption(
      setting(
        '--cors-origin <origin>',
        'let pages from this origin call the API; repeat it for more',
      ).argParser(addOrigins),
    )
    .addOption(
      setting('--log-level <level>', 'what is logged to standard error')
        .choices(['debug', 'info', 'warn', 'error', 'silent'])
        .default('info'),
    )
    .addHelpText('after', EXAMPLES);
  for (const limit of Object.keys(LIMITS)) command.addOption(limitOption(limit as LimitName));
  return command.action(serve);
}

async function serve(options: ServeOptions): Promise<void> {
  const signalled = new Promise((stop) => process.once('SIGTERM', stop).once('SIGINT', stop));
  // Loaded here so that the other commands, and --help, do not pay for Nest.
  const [{ startServer }, { Log }] = await Promise.all([
    import('../server/start.js'),
    import('../server/platform/log.js'),
  ]);
  const log = new Log(options.logLevel);
  surviveProjectErrors(log);
  try {
    const config = toConfig(options);
    const server = await startServer(config, log);
    console.log(describeStart(config, server, !options.project));
    await signalled;
    await server.stop();
    process.exit(0);
  } catch (error) {
    console.error(error instanceof StartError ? error.message : error);
    process.exit(1);
  }
}

function toConfig({ project, db, host, port, watch, corsOrigin, logLevel, ...limits }: ServeOptions): Config {
  if (/^\w+:\/\//.test(db))
    throw new StartError('--db takes the path of a SQLite file. Database URLs are not supported.');
  return {
    project: project ? resolve(project) : SAMPLE_PROJECT,
    db: resolve(db || DEFAULT_DB),
    host: host || DEFAULT_HOST,
    port,
    watch: watch ?? false,
    adminKey: process.env.GAMEPLANE_ADMIN_KEY?.trim() || undefined,
    corsOrigins: corsOrigin ?? [],
    logLevel,
    limits,
  };
}
