import { lazy, type ComponentType } from 'react';
import type { IconName } from '../ui/icon.js';

export interface Page {
  /** The first part of its address, and its icon. */
  readonly name: IconName;
  readonly title: string;
  readonly View: ComponentType;
}

/** Each is downloaded when it is first opened. The first is the front page. */
export const PAGES: readonly Page[] = [
  { name: 'features', title: 'Features', View: lazy(() => import('../features/features-page.js')) },
  { name: 'fleet', title: 'Fleet', View: lazy(() => import('../fleet/fleet-page.js')) },
  { name: 'world', title: 'World', View: lazy(() => import('../world/world-page.js')) },
  { name: 'events', title: 'Events', View: lazy(() => import('../events/events-page.js')) },
  { name: 'cluster', title: 'Cluster', View: lazy(() => import('../cluster/cluster-page.js')) },
  { name: 'play', title: 'Play', View: lazy(() => import('../play/play-page.js')) },
];
