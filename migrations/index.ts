import { ControlPlane1798156800000 } from './1798156800000-control-plane.js';
import { Worlds1798160400000 } from './1798160400000-worlds.js';
import { Bundles1798164000000 } from './1798164000000-bundles.js';
import { LiveOperations1798167600000 } from './1798167600000-live-operations.js';
import { Players1798171200000 } from './1798171200000-players.js';
import { Recordings1798174800000 } from './1798174800000-recordings.js';
import { Cluster1798178400000 } from './1798178400000-cluster.js';
import { ChangeOrder1798182000000 } from './1798182000000-change-order.js';
import { RowKeys1798185600000 } from './1798185600000-row-keys.js';

/** Oldest first. A released migration is never edited: add another. */
export const MIGRATIONS = [
  ControlPlane1798156800000,
  Worlds1798160400000,
  Bundles1798164000000,
  LiveOperations1798167600000,
  Players1798171200000,
  Recordings1798174800000,
  Cluster1798178400000,
  ChangeOrder1798182000000,
  RowKeys1798185600000,
];
