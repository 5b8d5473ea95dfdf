/** `gameplane/client`: every route, and streams that survive breaks, for Node and browsers. */
export type { Change } from '../protocol/changes.js';
export type { Feature } from '../protocol/features.js';
export type { Problem, ProblemCode } from '../protocol/problems.js';
export type { Plan } from '../protocol/targets.js';
export { startAgent, type Agent, type AgentOptions } from './agent/agent.js';
export type { AgentState, Transition } from './agent/ladder.js';
export { createApi, type Api } from './api.js';
export { createClient, type Client } from './client.js';
export { ConnectionError, isProblem, ProblemError } from './errors.js';
export type { Answer, CallOptions } from './http.js';
export type { Connection, ConnectionState } from './links.js';
export type { SendOptions } from './messenger.js';
export type { CommandResult, Input, Item, ListName, Reply, RouteName, WorldCommand } from './route-types.js';
export type { ClientOptions, RetryOptions } from './settings.js';
export type {
  ControlEvent,
  ControlSnapshot,
  EventsUpdate,
  SnapshotUpdate,
  SubscribeOptions,
  Update,
  WorldEvent,
  WorldScene,
} from './stream-types.js';
export type { Subscription } from './subscription.js';
export type {
  Cue,
  MirroredActor,
  MirroredEffect,
  MirroredGrant,
  MirroredSystem,
  MirroredWorld,
  Rotation,
  Vector,
} from './world/mirror-types.js';
export { mirrorWorld, type Mirror, type MirrorEvents, type MirrorOptions } from './world/mirror.js';
export { grantOf, hasTag } from './world/system-queries.js';
