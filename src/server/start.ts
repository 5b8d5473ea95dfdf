import 'reflect-metadata';
import type { AddressInfo } from 'node:net';
import { NestFactory } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { formatDiagnostic } from '../content/diagnostics.js';
import { ContentLibrary } from '../content/library.js';
import { describeThrown } from '../engine/kernel/result.js';
import { AppModule, ENTITIES } from './app.module.js';
import { ControlLog } from './events/control-log.js';
import { Access } from './platform/auth/access.js';
import type { Config } from './platform/config.js';
import { Database } from './platform/database/database.js';
import { ShortageError } from './platform/database/shortage.js';
import { openSqlite } from './platform/database/sqlite.js';
import { StartError } from './platform/errors.js';
import { serveConsole } from './platform/http/console-files.js';
import { serveDocuments } from './platform/http/documents.js';
import { createHttpAdapter } from './platform/http/http-adapter.js';
import { RequestHooks } from './platform/http/request-hooks.js';
import { Lifetime } from './platform/lifetime.js';
import type { Log } from './platform/log.js';
import type { Foundations } from './platform/platform.module.js';
import { SocketAdapter } from './platform/socket/socket-adapter.js';
import { Recordings } from './worlds/recordings/recordings.js';
import { WorkerPool } from './worlds/threads/worker-pool.js';

const DRAIN_MS = 5000;

export interface RunningServer {
  readonly port: number;
  readonly featureNames: readonly string[];
  readonly isOpen: boolean;
  /** The admin key that had to be made, which is not shown again. */
  readonly madeKey: string | undefined;
  stop(): Promise<void>;
}

/** Throws a `StartError` for whatever the user can put right. */
export async function startServer(config: Config, log: Log): Promise<RunningServer> {
  const library = await openProject(config, log);
  const database = new Database(await openSqlite(config.db, ENTITIES), config.limits.maxQueuedWrites, log);
  const app = await createApp({ config, log, database, library }).catch((error: unknown) => {
    throw error instanceof ShortageError
      ? new StartError(`Cannot start on ${config.db}. ${error.message}`)
      : error;
  });
  await listen(app, config);
  const access = app.get(Access);
  const madeKey = await access.ensureKey();
  app.get(Lifetime).start();

  const stop = async (): Promise<void> => {
    const [controlLog, worlds, recordings] = [app.get(ControlLog), app.get(WorkerPool), app.get(Recordings)];
    app.get(Lifetime).stop();
    const impatience = setTimeout(() => app.getHttpServer().closeAllConnections(), DRAIN_MS);
    // A socket whose peer has stopped reading would hold the close up for half a minute.
    await Promise.race([app.close(), new Promise((resolve) => setTimeout(resolve, DRAIN_MS + 500))]);
    clearTimeout(impatience);
    await Promise.allSettled([worlds.close(), controlLog.flush()]);
    await recordings.close();
    await database.close();
  };
  const { port } = app.getHttpServer().address() as AddressInfo;
  return {
    port,
    featureNames: library.features.map(({ name }) => name),
    isOpen: access.isOpen,
    madeKey,
    stop,
  };
}

async function openProject({ project, limits }: Config, log: Log): Promise<ContentLibrary> {
  const opened = await ContentLibrary.open(project, limits);
  if (!opened.ok)
    throw new StartError(['The project cannot be served.', ...opened.error.map(formatDiagnostic)].join('\n'));
  for (const warning of opened.value.warnings) log.pino.warn(formatDiagnostic(warning));
  return opened.value;
}

async function createApp(foundations: Foundations): Promise<NestFastifyApplication> {
  const { config, log } = foundations;
  const adapter = createHttpAdapter(config, log);
  const options = { logger: log.forNest(), bodyParser: false, abortOnError: false };
  const app = await NestFactory.create<NestFastifyApplication>(AppModule.on(foundations), adapter, options);
  app.get(RequestHooks).install(adapter.getInstance());
  if (config.corsOrigins.length > 0) {
    app.enableCors({
      origin: [...config.corsOrigins],
      methods: ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'],
      exposedHeaders: ['ETag', 'Retry-After', 'X-Next-Page'],
    });
  }
  app.useWebSocketAdapter(new SocketAdapter(app));
  serveDocuments(app);
  serveConsole(adapter.getInstance());
  return app.init();
}

async function listen(app: NestFastifyApplication, { host, port }: Config): Promise<void> {
  try {
    await app.getHttpAdapter().getInstance().listen({ host, port });
  } catch (error) {
    const isTaken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    const cause = isTaken ? 'something else is listening there. Pass another --port.' : describeThrown(error);
    throw new StartError(`Cannot listen on ${host}:${port}: ${cause}`);
  }
}
