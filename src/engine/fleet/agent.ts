import type { Member } from '../features/scope.js';
import {
  ERROR_STATES,
  isAbove,
  isDestination,
  type DestinationState,
  type FeatureState,
} from '../features/states.js';
import type { Failure } from '../kernel/result.js';

export const STANDINGS = ['converged', 'pending', 'held', 'failed', 'stale'] as const;

export type Standing = (typeof STANDINGS)[number];

export interface FeatureReport {
  readonly state: FeatureState;
  readonly error: Failure | null;
  readonly held: boolean;
}

/** An outside process, as it last described itself. */
export interface Agent extends Member {
  readonly id: string;
  readonly bootId: string | null;
  readonly features: Readonly<Record<string, FeatureReport>>;
  readonly stale: boolean;
}

/** Undefined on either side stands for an agent that is not registered. */
export interface AgentUpdate<Known extends Agent = Agent> {
  readonly id: string;
  readonly before: Known | undefined;
  readonly after: Known | undefined;
}

export function reportOf(agent: Agent | undefined, feature: string): FeatureReport | undefined {
  return agent && Object.hasOwn(agent.features, feature) ? agent.features[feature] : undefined;
}

/** An error state counts even when no error comes with it. */
export function errorOf(agent: Agent | undefined, feature: string): Failure | undefined {
  const report = reportOf(agent, feature);
  if (report?.error) return report.error;
  return ERROR_STATES.some((state) => state === report?.state)
    ? { code: 'error_state', message: `${feature} is in ${report?.state}.` }
    : undefined;
}

export function hasRestarted({ before, after }: AgentUpdate): boolean {
  return Boolean(before?.bootId && after && after.bootId !== before.bootId);
}

/** A denied feature may not be held. */
export function standingOf(
  agent: Agent,
  feature: string,
  desired: DestinationState,
  isDenied: boolean,
): Standing {
  if (agent.stale) return 'stale';
  if (errorOf(agent, feature)) return 'failed';
  const report = reportOf(agent, feature);
  if (report?.state === desired) return 'converged';
  const isHeld = report?.held && !isDenied && isDestination(report.state) && isAbove(report.state, desired);
  return isHeld ? 'held' : 'pending';
}
