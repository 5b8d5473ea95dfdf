import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Config } from '../platform/config.js';
import { Lifetime } from '../platform/lifetime.js';
import { AgentStore, type StoredAgent } from './agent-store.js';

const RETRY_MS = 1000;

interface Sighting {
  readonly atMs: number;
  readonly timer: NodeJS.Timeout;
}

/**
 * Marks silent agents stale, and later drops them. Being alive is not stored: after a start each agent has
 * its whole time to come back in, so this server's downtime is never held against it.
 */
@Injectable()
export class Presence implements OnApplicationBootstrap {
  readonly #sightings = new Map<string, Sighting>();

  constructor(
    private readonly config: Config,
    private readonly lifetime: Lifetime,
    private readonly store: AgentStore,
  ) {}

  onApplicationBootstrap(): void {
    this.lifetime.started.listen(() => {
      for (const agent of this.store.all()) this.#watch(agent, agent.lastSeenMs);
    });
    this.store.updated.listen((updates) => {
      for (const { id, after } of updates) {
        if (after) this.#watch(after, after.lastSeenMs);
        else this.#forget(id);
      }
    });
  }

  lastSeenMs(agent: StoredAgent): number {
    return this.#sightings.get(agent.id)?.atMs ?? agent.lastSeenMs;
  }

  see(agent: StoredAgent): void {
    this.#watch(agent, Date.now());
  }

  #watch(agent: StoredAgent, atMs: number, leftMs = this.#patienceMs(agent, atMs)): void {
    clearTimeout(this.#sightings.get(agent.id)?.timer);
    const sighting: Sighting = {
      atMs,
      timer: setTimeout(() => this.#expire(agent, sighting), leftMs).unref(),
    };
    this.#sightings.set(agent.id, sighting);
  }

  #patienceMs({ stale, ttlSeconds }: StoredAgent, seenAtMs: number): number {
    const keptMs = (ttlSeconds + this.config.limits.staleAgentSeconds) * 1000;
    return stale ? Math.min(2 ** 31 - 1, Math.max(0, seenAtMs + keptMs - Date.now())) : ttlSeconds * 1000;
  }

  #expire(agent: StoredAgent, sighting: Sighting): void {
    // An agent cannot report to a server that is stopping.
    const isStillSilent = (): boolean =>
      this.#sightings.get(agent.id) === sighting && this.lifetime.isRunning;
    this.store
      .editOwn(agent.id, (stored) => {
        if (stored !== agent || !isStillSilent()) return stored;
        return agent.stale ? undefined : { ...agent, stale: true, lastSeenMs: sighting.atMs };
      })
      .catch(() => isStillSilent() && this.#watch(agent, sighting.atMs, RETRY_MS));
  }

  #forget(id: string): void {
    clearTimeout(this.#sightings.get(id)?.timer);
    this.#sightings.delete(id);
  }
}
