import { availableParallelism } from 'node:os';
import { DEFAULT_CONTENT_LIMITS } from '../../content/limits.js';
import { DEFAULT_WORLD_LIMITS } from '../../engine/kernel/default-limits.js';

const MIB = 1024 * 1024;

/** Each limit is a flag (`--max-body-bytes`) and a variable (`GAMEPLANE_MAX_BODY_BYTES`). */
export const LIMITS = {
  maxBodyBytes: { byDefault: 4 * MIB, meaning: 'size of a request body or socket message' },
  maxJsonDepth: {
    byDefault: DEFAULT_CONTENT_LIMITS.maxJsonDepth,
    meaning: 'nesting of a body or project file',
  },
  maxFileBytes: { byDefault: DEFAULT_CONTENT_LIMITS.maxFileBytes, meaning: 'size of a project file' },
  maxYamlAliases: {
    byDefault: DEFAULT_CONTENT_LIMITS.maxYamlAliases,
    meaning: 'alias expansion in a YAML file',
  },
  hookTimeoutSeconds: {
    byDefault: DEFAULT_CONTENT_LIMITS.hookTimeoutSeconds,
    meaning: "time for one call of a project's code",
  },
  maxRequestsPerSecond: { byDefault: 5000, meaning: 'requests and socket messages for each key' },
  maxKeys: { byDefault: 10_000, meaning: 'stored keys' },
  maxSockets: { byDefault: 200_000, meaning: 'connected sockets' },
  maxWaits: { byDefault: 200_000, meaning: 'event streams, and requests that may wait, at once' },
  maxPlayerRequestsPerSecond: { byDefault: 200, meaning: 'requests, messages and commands for each player' },
  maxPlayerBodyBytes: { byDefault: 64 * 1024, meaning: "size of a player's request body or socket message" },
  maxPlayerConnections: { byDefault: 32, meaning: 'sockets, event streams and long polls of one player' },
  maxHistoryEvents: { byDefault: 10_000, meaning: 'events kept for each stream' },
  maxHistoryBytes: {
    byDefault: 256 * MIB,
    meaning: 'size of the events kept for the control stream, and for all worlds together',
  },
  maxQueuedBytes: { byDefault: 16 * MIB, meaning: 'bytes waiting to be sent to one subscriber' },
  maxTransitBytes: {
    byDefault: 512 * MIB,
    meaning:
      'size of all large requests that await their answers, and large replies that await their readers',
  },
  maxQueuedWrites: {
    byDefault: 10_000,
    meaning: 'writes waiting for the database, or requests for one world',
  },
  maxWorlds: { byDefault: 10_000, meaning: 'worlds' },
  maxActors: { byDefault: 1_000_000, meaning: 'actors in all worlds together' },
  maxBatchCommands: { byDefault: 10_000, meaning: 'commands in one batch' },
  maxCommandWork: {
    byDefault: DEFAULT_WORLD_LIMITS.maxCommandWork,
    meaning: 'consequences of one command or timer',
  },
  maxStepWork: {
    byDefault: DEFAULT_WORLD_LIMITS.maxStepWork,
    meaning: 'timers and things ticked in one step',
  },
  maxOversizedStepWork: {
    byDefault: DEFAULT_WORLD_LIMITS.maxOversizedStepWork,
    meaning: 'work in a step that is foreseen to pass --max-step-work',
  },
  maxRegistrations: {
    byDefault: DEFAULT_WORLD_LIMITS.maxRegistrations,
    meaning: 'component requests, and extension handlers, in one world',
  },
  maxTargetingHandles: {
    byDefault: DEFAULT_WORLD_LIMITS.maxTargetingHandles,
    meaning: 'targeting handles in one world',
  },
  maxTargetingWork: {
    byDefault: DEFAULT_WORLD_LIMITS.maxTargetingWork,
    meaning: 'work on queued targeting requests in one tick',
  },
  maxCoordinate: {
    byDefault: DEFAULT_WORLD_LIMITS.maxCoordinate,
    meaning: 'centimetres from the origin, along each axis, of a place in a command',
  },
  maxRecordingBytes: { byDefault: 32 * MIB, meaning: "size of one world's recording" },
  maxEndedRecordings: { byDefault: 1000, meaning: 'recordings kept of worlds that have ended' },
  maxStallSeconds: { byDefault: 10, meaning: 'time for which a world may hold up its worker thread' },
  maxWorkers: { byDefault: Math.max(1, availableParallelism() - 1), meaning: 'worker threads for worlds' },
  maxAgents: { byDefault: 100_000, meaning: 'agents' },
  maxAgentBytes: { byDefault: MIB / 4, meaning: 'size of all that one agent has reported' },
  staleAgentSeconds: { byDefault: 3600, meaning: 'time for which a stale agent is kept' },
  maxChanges: { byDefault: 100_000, meaning: 'changes kept in the audit trail' },
  maxSchedules: { byDefault: 1000, meaning: 'schedules kept, of which those that ended first make room' },
  maxRollouts: { byDefault: 1000, meaning: 'rollouts kept, of which those that ended first make room' },
  maxPausers: { byDefault: 100, meaning: 'pausers on one feature' },
  maxBundles: { byDefault: 1000, meaning: 'bundles, and so downloads at once' },
  maxBundleBytes: { byDefault: 256 * MIB, meaning: 'size of a bundle once unpacked' },
  maxBundleEntries: { byDefault: 20_000, meaning: 'files and folders in a bundle' },
  maxDownloadBytes: { byDefault: 300 * MIB, meaning: "size of a bundle's zip file" },
  maxDownloadSeconds: { byDefault: 3600, meaning: 'time to download a bundle' },
  maxDownloadIdleSeconds: { byDefault: 30, meaning: 'time for which a download may receive nothing' },
} as const;

export type LimitName = keyof typeof LIMITS;
export type Limits = Readonly<Record<LimitName, number>>;

export function flagOf(limit: LimitName): string {
  return `--${limit.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}
