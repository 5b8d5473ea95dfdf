import 'reflect-metadata';
import type { AddressInfo } from 'node:net';
import { NestFactory } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { formatDiagnostic } from '../content/diagnostics.js';
import { ContentLibrary } from '../content/library.js';
import { AppModule } from './app.module.js';
import { RequestRouter } from './cluster/forwarding/request-router.js';
import { Identity } from './cluster/identity.js';
import { Membership } from './cluster/membership.js';
import { ControlLog } from './events/control-log.js';
import { openDatabase } from './open-database.js';
import { Access } from './platform/auth/access.js';
import type { Config } from './platform/config.js';
import { labelOf } from './platform/database-url.js';
import type { Database } from './platform/database/database.js';
import { UnreachableError } from './platform/database/postgres.js';
import { SharedDatabase } from './platform/database/shared-database.js';
import { ShortageError } from './platform/database/shortage.js';
import { refuseListening, StartError } from './platform/errors.js';
import { serveConsole } from './platform/http/console-files.js';
import { serveDocuments } from './platform/http/documents.js';
import { createHttpAdapter } from './platform/http/http-adapter.js';
import { RequestHooks } from './platform/http/request-hooks.js';
import { Lifetime } from './platform/lifetime.js';
import type { Log } from './platform/log.js';
import type { Foundations } from './platform/platform.module.js';
import { SocketAdapter } from './platform/socket/socket-adapter.js';
import { openWhenReachable } from './waiting-room.js';
import { Recordings } from './worlds/recordings/recordings.js';
import { WorkerPool } from './worlds/threads/worker-pool.js';
import { WorldStore } from './worlds/world-store.js';

const DRAIN_MS = 5000;

export interface RunningServer {
  readonly port: number;
  readonly featureNames: readonly string[];
  readonly isOpen: boolean;
  /** The admin key that had to be made, which is not shown again. */
  readonly madeKey: string | undefined;
  /** Gives the cause, if its memory can no longer follow the database. It must then be started afresh. */
  readonly outdated: Promise<string>;
  stop(): Promise<void>;
}

interface OpenedApp extends Pick<RunningServer, 'outdated'> {
  readonly app: NestFastifyApplication;
  readonly database: Database;
}

/** Throws a `StartError` for whatever the user can put right. */
export async function startServer(config: Config, log: Log): Promise<RunningServer> {
  const library = await openProject(config, log);
  const { opened, port: wantedPort } = await openWhenReachable(
    () => openApp(config, log, library),
    config,
    log,
  );
  const { app, database, outdated } = opened;
  await listen(app, config.host, wantedPort);
  const { port } = app.getHttpServer().address() as AddressInfo;
  app.get(Identity).listenOn(port);
  const access = app.get(Access);
  const madeKey = await ensureKey(access, database);
  app.get(Lifetime).start();
  return {
    port,
    featureNames: library.features.map(({ name }) => name),
    isOpen: access.isOpen,
    madeKey,
    outdated,
    stop: () => stop(app, database),
  };
}

async function openApp(config: Config, log: Log, library: ContentLibrary): Promise<OpenedApp> {
  const database = await openDatabase(config, log);
  const shared = database instanceof SharedDatabase ? database : undefined;
  const outdated = new Promise<string>((resolve) => shared?.journal.broke.listen(resolve));
  const create = (): Promise<NestFastifyApplication> => createApp({ config, log, database, library });
  try {
    return { app: await (shared?.loadMemory(create) ?? create()), database, outdated };
  } catch (error) {
    if (!(error instanceof ShortageError)) throw error;
    await shared?.close();
    throw new (shared ? UnreachableError : StartError)(
      `Cannot start on ${labelOf(config.db)}. ${error.message}`,
    );
  }
}

async function ensureKey(access: Access, database: Database): Promise<string | undefined> {
  try {
    return await access.ensureKey();
  } catch (error) {
    if (!database.isShared || !(error instanceof ShortageError)) throw error;
    return database.shortage.over.then(() => ensureKey(access, database));
  }
}

async function stop(app: NestFastifyApplication, database: Database): Promise<void> {
  const [controlLog, workers, store, recordings] = [
    app.get(ControlLog),
    app.get(WorkerPool),
    app.get(WorldStore),
    app.get(Recordings),
  ];
  const membership = database.isShared ? app.get(Membership) : undefined;
  if (membership) await within(DRAIN_MS, membership.beginLeaving());
  app.get(Lifetime).stop();
  const impatience = setTimeout(() => app.getHttpServer().closeAllConnections(), DRAIN_MS);
  // A socket whose peer has stopped reading would hold the close up for half a minute.
  await within(DRAIN_MS + 500, app.close());
  clearTimeout(impatience);
  await Promise.allSettled([workers.close(), controlLog.flush()]);
  await recordings.close();
  await store.settle({ world: '', fence: undefined });
  await membership?.leave();
  await database.close();
}

function within(milliseconds: number, work: Promise<unknown>): Promise<unknown> {
  return Promise.race([work, new Promise((resolve) => setTimeout(resolve, milliseconds))]);
}

async function openProject({ project, limits }: Config, log: Log): Promise<ContentLibrary> {
  const opened = await ContentLibrary.open(project, limits);
  if (!opened.ok)
    throw new StartError(['The project cannot be served.', ...opened.error.map(formatDiagnostic)].join('\n'));
  for (const warning of opened.value.warnings) log.pino.warn(formatDiagnostic(warning));
  return opened.value;
}

async function createApp(foundations: Foundations): Promise<NestFastifyApplication> {
  const { config, log, database } = foundations;
  const adapter = createHttpAdapter(config, log);
  const options = { logger: log.forNest(), bodyParser: false, abortOnError: false };
  const app = await NestFactory.create<NestFastifyApplication>(AppModule.on(foundations), adapter, options);
  if (database.isShared) app.get(RequestRouter).install(adapter.getInstance());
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

async function listen(app: NestFastifyApplication, host: string, port: number): Promise<void> {
  try {
    await app.getHttpAdapter().getInstance().listen({ host, port });
  } catch (error) {
    throw refuseListening(host, port, error);
  }
}
