import { Module } from '@nestjs/common';
import { Config } from '../platform/config.js';
import { Database } from '../platform/database/database.js';
import { Receipts } from '../platform/database/receipts.js';
import { Lifetime } from '../platform/lifetime.js';
import { Metrics } from '../platform/operations/metrics.js';
import { ControlLog } from './control-log.js';
import { newEpoch, readControlHistory } from './control-store.js';
import { EventReader } from './event-reader.js';
import { EventStreams } from './event-streams.js';
import { EventsController } from './events.controller.js';
import { EventsGateway } from './events.gateway.js';
import { Subscriptions } from './subscriptions.js';

async function openControlLog(
  config: Config,
  database: Database,
  receipts: Receipts,
  lifetime: Lifetime,
  metrics: Metrics,
): Promise<ControlLog> {
  const history = await readControlHistory(database, config.limits);
  const stored = metrics.counter(
    'control_events_total',
    'Events stored on the control stream since the start.',
  );
  history.appended.listen((events) => stored.inc(events.length));
  const controlLog = new ControlLog(history, database, receipts, lifetime);
  // A process of a cluster records its epoch as it joins.
  if (!database.isShared) await controlLog.writeOwn(() => newEpoch(database, history));
  return controlLog;
}

@Module({
  controllers: [EventsController],
  providers: [
    {
      provide: ControlLog,
      inject: [Config, Database, Receipts, Lifetime, Metrics],
      useFactory: openControlLog,
    },
    EventStreams,
    EventReader,
    Subscriptions,
    EventsGateway,
  ],
  exports: [ControlLog, EventStreams],
})
export class EventsModule {}
