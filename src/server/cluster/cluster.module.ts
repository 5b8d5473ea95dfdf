import { Module, type DynamicModule, type Provider } from '@nestjs/common';
import { EventsModule } from '../events/events.module.js';
import { FeaturesModule } from '../features/features.module.js';
import { FleetModule } from '../fleet/fleet.module.js';
import type { Database } from '../platform/database/database.js';
import { SharedDatabase } from '../platform/database/shared-database.js';
import { ProjectModule } from '../project/project.module.js';
import { WorldsModule } from '../worlds/worlds.module.js';
import { ClusterView, SoloView } from './cluster-view.js';
import { ClusterController } from './cluster.controller.js';
import { ContentFollower } from './features/content-follower.js';
import { ContentGaps } from './features/content-gaps.js';
import { MachineMirror } from './features/machine-mirror.js';
import { ProjectAgreement } from './features/project-agreement.js';
import { Barrier } from './forwarding/barrier.js';
import { Courier } from './forwarding/courier.js';
import { Destinations } from './forwarding/destinations.js';
import { Reach } from './forwarding/reach.js';
import { RequestRouter } from './forwarding/request-router.js';
import { SocketRelay } from './forwarding/socket-relay.js';
import { Tickets } from './forwarding/tickets.js';
import { Identity } from './identity.js';
import { Membership } from './membership.js';
import { Election } from './membership/election.js';
import { Facts } from './membership/facts.js';
import { JournalFeed } from './membership/journal-feed.js';
import { Lease } from './membership/lease.js';
import { Roster } from './membership/roster.js';
import { SharedView } from './shared-view.js';
import { Sightings } from './sightings.js';
import { Sweeper } from './sweeper.js';
import { Placements } from './worlds/placements.js';
import { WorldKeeper } from './worlds/world-keeper.js';
import { WorldLists } from './worlds/world-lists.js';
import { WorldNews } from './worlds/world-news.js';

const ON_POSTGRES = [
  Lease,
  Facts,
  Roster,
  Election,
  JournalFeed,
  MachineMirror,
  ProjectAgreement,
  ContentGaps,
  ContentFollower,
  Sightings,
  Placements,
  WorldNews,
  WorldLists,
  WorldKeeper,
  Tickets,
  Reach,
  Courier,
  Barrier,
  Destinations,
  RequestRouter,
  SocketRelay,
  Sweeper,
  Membership,
];

@Module({})
export class ClusterModule {
  static on(database: Database): DynamicModule {
    const providers: Provider[] = database.isShared
      ? [
          { provide: SharedDatabase, useValue: database },
          { provide: ClusterView, useClass: SharedView },
          ...ON_POSTGRES,
        ]
      : [{ provide: ClusterView, useClass: SoloView }];
    return {
      module: ClusterModule,
      imports: [EventsModule, FeaturesModule, ProjectModule, WorldsModule, FleetModule],
      controllers: [ClusterController],
      providers: [Identity, ...providers],
    };
  }
}
