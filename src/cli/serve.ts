import { dirname, join, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Command } from 'commander';
import type { LevelWithSilent } from 'pino';
import type { Config } from '../server/platform/config.js';
import { isPostgresUrl, parsePostgresUrl } from '../server/platform/database-url.js';
import { StartError } from '../server/platform/errors.js';
import { SAMPLE_PROJECT } from '../server/platform/installation.js';
import { LIMITS, type LimitName, type Limits } from '../server/platform/limits.js';
import { surviveProjectErrors } from '../server/platform/stray-errors.js';
import type { RunningServer } from '../server/start.js';
import { describeStart } from './banner.js';
import { addOrigins, limitOption, readOrigin, setting, wholeNumber } from './options.js';

interface ServeOptions extends Limits {
  readonly project?: string;
  readonly db: string;
  readonly bundleFolder?: string;
  readonly advertise?: string;
  readonly leaseSeconds: number;
  readonly host: string;
  readonly port: number;
  readonly watch?: true;
  readonly corsOrigin?: string[];
  readonly logLevel: LevelWithSilent;
}

export const DEFAULT_DB = join('.gameplane', 'gameplane.db');
const DEFAULT_HOST = '127.0.0.1';
const ON_POSTGRES = 'On PostgreSQL:';

const EXAMPLES = `
Set GAMEPLANE_ADMIN_KEY to require a key.

Examples:
  gameplane serve
  gameplane serve --project ~/MyGame --watch
  gameplane serve --project /srv/game --db /data/gameplane.db --host 0.0.0.0
  gameplane serve --db postgres://db/game --host 0.0.0.0 --advertise http://10.0.0.11:3000`;

export function serveCommand(): Command {
  const command = new Command('serve')
    .description('serve a project over HTTP and WebSocket')
    .addOption(
      setting(
        '--project <folder>',
        'an Unreal project, or a folder laid out like one (default: the sample game)',
      ),
    )
    .addOption(
      setting('--db <file or url>', 'a SQLite file, or postgres://… to share with other processes').default(
        DEFAULT_DB,
      ),
    )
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
    .addOption(
      setting(
        '--bundle-folder <folder>',
        "where this process keeps bundles' files (default: beside the database)",
      ),
    )
    .addOption(
      setting('--advertise <url>', 'where the other processes reach this one (default: its host and port)')
        .argParser(readOrigin)
        .helpGroup(ON_POSTGRES),
    )
    .addOption(
      setting('--lease-seconds <n>', 'how long a silent process keeps the lead and its worlds')
        .default(10)
        .argParser(wholeNumber(1, 3600))
        .helpGroup(ON_POSTGRES),
    )
    .addHelpText('after', EXAMPLES);
  for (const limit of Object.keys(LIMITS)) command.addOption(limitOption(limit as LimitName));
  return command.action(serve);
}

async function serve(options: ServeOptions): Promise<void> {
  const signalled = new Promise((stop) => process.once('SIGTERM', stop).once('SIGINT', stop)).then(
    () => undefined,
  );
  // A request's objects outlast a collection while they wait for a commit. V8 would then make all of their
  // kind in the old generation, where even the dead ones keep whatever they point at.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // Loaded here so that the other commands, and --help, do not pay for Nest.
  const [{ startServer }, { Log }] = await Promise.all([
    import('../server/start.js'),
    import('../server/platform/log.js'),
  ]);
  const log = new Log(options.logLevel);
  surviveProjectErrors(log);
  try {
    const config = toConfig(options);
    const start = (port: number): Promise<RunningServer> => {
      const starting = startServer(toConfig(options, port), log);
      // It may be waiting for its database, and has nothing to drain.
      return isPostgresUrl(config.db)
        ? Promise.race([starting, signalled]).then((started) => started ?? process.exit(0))
        : starting;
    };
    let server = await start(config.port);
    console.log(describeStart(config, server, !options.project));
    for (;;) {
      const cause = await Promise.race([signalled, server.outdated]);
      if (cause !== undefined) log.pino.error({ cause }, 'this process starts afresh');
      await server.stop();
      if (cause === undefined) process.exit(0);
      server = await start(server.port);
      if (server.madeKey) console.log(describeStart(config, server, !options.project));
    }
  } catch (error) {
    console.error(error instanceof StartError ? error.message : error);
    process.exit(1);
  }
}

function toConfig(options: ServeOptions, listenPort = options.port): Config {
  const {
    project,
    db,
    host,
    port,
    watch,
    corsOrigin,
    logLevel,
    bundleFolder,
    advertise,
    leaseSeconds,
    ...limits
  } = options;
  const isShared = isPostgresUrl(db);
  if (isShared ? !parsePostgresUrl(db) : /^\w+:\/\//.test(db))
    throw new StartError(
      '--db takes the path of a SQLite file, or a URL such as postgres://user:password@host/name, with the password percent-encoded.',
    );
  // By port, since processes on one machine must not share it.
  const bundles = bundleFolder ?? (isShared ? join(dirname(DEFAULT_DB), `bundles-${port}`) : undefined);
  return {
    project: project ? resolve(project) : SAMPLE_PROJECT,
    db: isShared ? db : resolve(db || DEFAULT_DB),
    bundleFolder: bundles && resolve(bundles),
    host: host || DEFAULT_HOST,
    port: listenPort,
    advertise,
    leaseSeconds,
    watch: watch ?? false,
    adminKey: process.env.GAMEPLANE_ADMIN_KEY?.trim() || undefined,
    corsOrigins: corsOrigin ?? [],
    logLevel,
    limits,
  };
}
