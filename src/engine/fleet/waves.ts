import { isInScope, uniteScopes, type Scope } from '../features/scope.js';
import type { Target } from '../features/target-request.js';
import type { Failure } from '../kernel/result.js';
import { errorOf, hasRestarted, reportOf, type Agent, type AgentUpdate } from './agent.js';

/** A rollout as far as it has got. Waves add up, so its members are those of every wave that has begun. */
export class Waves {
  readonly #reached: Scope | null;

  constructor(
    private readonly feature: string,
    /** The feature and all that it requires. An error in any of them is a failure. */
    private readonly watched: readonly string[],
    private readonly begun: readonly (Scope | null)[],
  ) {
    this.#reached = uniteScopes(begun);
  }

  /** Whoever had the feature before the rollout keeps it. */
  targetOver(before: Target): Target {
    const scopes = before.targetState === 'Active' ? [before.scope, this.#reached] : [this.#reached];
    return { targetState: 'Active', scope: uniteScopes(scopes) };
  }

  /** One that was stale before its wave began is not waited for, and joins if it comes back. */
  isMember(agent: Agent | undefined): agent is Agent {
    return agent !== undefined && !agent.stale && isInScope(this.#reached, this.feature, agent);
  }

  hasConfirmed(agent: Agent | undefined): boolean {
    return this.isMember(agent) && reportOf(agent, this.feature)?.state === 'Active' && !this.errorOf(agent);
  }

  /** A wave needs one such agent to be over. */
  vouchesForLatest(agent: Agent): boolean {
    return this.hasConfirmed(agent) && isInScope(this.begun.at(-1) ?? null, this.feature, agent);
  }

  errorOf(agent: Agent | undefined): Failure | undefined {
    if (!this.isMember(agent)) return undefined;
    for (const feature of this.watched) {
      const error = errorOf(agent, feature);
      if (error) return error;
    }
    return undefined;
  }

  failureIn(update: AgentUpdate): Failure | undefined {
    if (this.isMember(update.before)) {
      if (update.after?.stale) return { code: 'agent_stale', message: 'It stopped reporting.' };
      if (hasRestarted(update))
        return { code: 'agent_restarted', message: 'It came back with another bootId.' };
    }
    return this.errorOf(update.after);
  }

  /** The soak counts from the latest confirmation, and no member that is still waited for may interrupt it. */
  restartsSoak(update: AgentUpdate, hasFailed: boolean): boolean {
    if (!this.hasConfirmed(update.after)) return this.isMember(update.after) && !hasFailed;
    return !this.hasConfirmed(update.before) || hasRestarted(update);
  }
}
