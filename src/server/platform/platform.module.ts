import { Module, type DynamicModule } from '@nestjs/common';
import { APP_FILTER, APP_GUARD } from '@nestjs/core';
import { ContentLibrary } from '../../content/library.js';
import { Access } from './auth/access.js';
import { KeyStore } from './auth/key-store.js';
import { KeysController } from './auth/keys.controller.js';
import { Config } from './config.js';
import { Database } from './database/database.js';
import { Receipts } from './database/receipts.js';
import { ProblemFilter } from './http/problem.filter.js';
import { RequestHooks } from './http/request-hooks.js';
import { RouteGuard } from './http/route.guard.js';
import { Waits } from './http/waits.js';
import { Leadership } from './leadership.js';
import { Lifetime } from './lifetime.js';
import { Log } from './log.js';
import { Backups } from './operations/backups.js';
import { Metrics } from './operations/metrics.js';
import { OperationsController } from './operations/operations.controller.js';
import { Peers } from './peers.js';
import { RightOfWay } from './right-of-way.js';
import { SocketMessages } from './socket/socket-messages.js';
import { Transit } from './transit.js';

/** Opened before Nest starts, because each may have a reason not to start at all. */
export interface Foundations {
  readonly config: Config;
  readonly log: Log;
  readonly database: Database;
  readonly library: ContentLibrary;
}

@Module({})
export class PlatformModule {
  static on({ config, log, database, library }: Foundations): DynamicModule {
    const shared = [
      { provide: Config, useValue: config },
      { provide: Log, useValue: log },
      { provide: Database, useValue: database },
      { provide: Leadership, useValue: database.leadership },
      { provide: ContentLibrary, useValue: library },
      Lifetime,
      Metrics,
      Receipts,
      RightOfWay,
      SocketMessages,
      Access,
      Peers,
      Transit,
    ];
    return {
      module: PlatformModule,
      global: true,
      controllers: [KeysController, OperationsController],
      providers: [
        ...shared,
        Backups,
        KeyStore,
        RequestHooks,
        Waits,
        { provide: APP_GUARD, useClass: RouteGuard },
        { provide: APP_FILTER, useClass: ProblemFilter },
      ],
      exports: shared,
    };
  }
}
