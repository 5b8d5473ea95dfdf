import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { anyOf, Emitter } from '../../engine/kernel/emitter.js';
import { Config } from '../platform/config.js';
import { Leadership } from '../platform/leadership.js';
import { Lifetime } from '../platform/lifetime.js';
import { AgentStore, type StoredAgent } from './agent-store.js';

const RETRY_MS = 1000;

interface Sighting {
  readonly atMs: number;
  /** Only the leader times agents. */
  readonly timer: NodeJS.Timeout | undefined;
}

/**
 * Marks silent agents stale, and later drops them. Being alive is not stored: after a start or a new lead each agent has
 * its whole time to come back in, so this server's downtime is never held against it.
 */
@Injectable()
export class Presence implements OnApplicationBootstrap {
  /** An agent has reported to this process. */
  readonly seen = new Emitter<string>();
  readonly #sightings = new Map<string, Sighting>();

  constructor(
    private readonly config: Config,
    private readonly lifetime: Lifetime,
    private readonly leadership: Leadership,
    private readonly store: AgentStore,
  ) {}

  onApplicationBootstrap(): void {
    anyOf(this.lifetime.started, this.leadership.gained).listen(() => {
      for (const agent of this.store.all()) this.#watch(agent, this.lastSeenMs(agent));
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
    this.seen.emit(agent.id);
  }

  /** It has reported to some process of the cluster. */
  hearOf(id: string, atMs: number): void {
    const agent = this.store.get(id);
    if (agent && !agent.stale) this.#watch(agent, Math.max(atMs, this.lastSeenMs(agent)));
  }

  #watch(agent: StoredAgent, atMs: number, leftMs = this.#patienceMs(agent, atMs)): void {
    clearTimeout(this.#sightings.get(agent.id)?.timer);
    const sighting: Sighting = {
      atMs,
      timer: this.leadership.isLeading
        ? setTimeout(() => this.#expire(agent, sighting), leftMs).unref()
        : undefined,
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
      this.#sightings.get(agent.id) === sighting && this.lifetime.isRunning && this.leadership.isLeading;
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
