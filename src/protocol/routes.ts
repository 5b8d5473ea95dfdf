import { bundleRoutes } from './bundles.js';
import { changeRoutes } from './changes.js';
import { clusterRoutes } from './cluster.js';
import { featureRoutes } from './features.js';
import { fleetRoutes } from './fleet.js';
import { keyRoutes } from './keys.js';
import { killSwitchRoutes } from './kill-switch.js';
import { ofrepRoutes } from './ofrep.js';
import { operationRoutes } from './operations.js';
import { policyRoutes } from './policy.js';
import { projectRoutes } from './project.js';
import { rolloutRoutes } from './rollouts.js';
import type { Route } from './route.js';
import { scheduleRoutes } from './schedules.js';
import { streamRoutes } from './streams.js';
import { targetRoutes } from './targets.js';
import { abilityRoutes } from './worlds/abilities.js';
import { abilitySystemRoutes } from './worlds/ability-systems.js';
import { actorRoutes } from './worlds/actors.js';
import { componentRoutes } from './worlds/components.js';
import { getInitStatesRoute, initStateRoutes } from './worlds/init-states.js';
import { getDefinitionsRoute, playerRoutes } from './worlds/players.js';
import { recordingRoutes } from './worlds/recordings.js';
import { targetingRoutes } from './worlds/targeting.js';
import { worldStateRoutes } from './worlds/world-state.js';
import { worldRoutes } from './worlds/worlds.js';

const groups = {
  Features: featureRoutes,
  Targets: { ...targetRoutes, ...killSwitchRoutes },
  Changes: changeRoutes,
  Schedules: scheduleRoutes,
  Fleet: fleetRoutes,
  Rollouts: rolloutRoutes,
  OpenFeature: ofrepRoutes,
  Events: streamRoutes,
  Worlds: { ...worldRoutes, ...worldStateRoutes },
  Actors: actorRoutes,
  Components: componentRoutes,
  'Init states': { ...initStateRoutes, getInitStates: getInitStatesRoute },
  'Ability systems': abilitySystemRoutes,
  Abilities: abilityRoutes,
  Targeting: targetingRoutes,
  Players: { ...playerRoutes, getDefinitions: getDefinitionsRoute },
  Recordings: recordingRoutes,
  Policy: policyRoutes,
  Bundles: bundleRoutes,
  Project: projectRoutes,
  Keys: keyRoutes,
  Operations: { ...operationRoutes, ...clusterRoutes },
};

/** Every route, under the heading that the docs give it. Its key is its operation id, and its name in the SDK. */
export const ROUTE_GROUPS: Readonly<Record<string, Readonly<Record<string, Route>>>> = groups;

type Groups = typeof groups;

export type RouteName = { [Heading in keyof Groups]: keyof Groups[Heading] }[keyof Groups];

export type RouteNamed<Name extends RouteName> = {
  [Heading in keyof Groups]: Name extends keyof Groups[Heading] ? Groups[Heading][Name] : never;
}[keyof Groups];
