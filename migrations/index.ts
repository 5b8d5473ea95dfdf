import { ControlPlane1798156800000 } from './1798156800000-control-plane.js';
import { Worlds1798160400000 } from './1798160400000-worlds.js';
import { Bundles1798164000000 } from './1798164000000-bundles.js';
import { LiveOperations1798167600000 } from './1798167600000-live-operations.js';

/** Oldest first. A released migration is never edited: add another. */
export const MIGRATIONS = [
  ControlPlane1798156800000,
  Worlds1798160400000,
  Bundles1798164000000,
  LiveOperations1798167600000,
];
