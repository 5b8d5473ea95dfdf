import type { Agent } from '../../engine/fleet/agent.js';
import type { AgentStore } from './agent-store.js';

/** Says whether any agent is late, after each report, without going through the whole fleet each time. */
export class Stragglers {
  #suspects: string[] = [];

  constructor(private readonly store: AgentStore) {}

  areAny(isLate: (agent: Agent) => boolean): boolean {
    for (let id = this.#suspects.at(-1); id !== undefined; id = this.#suspects.at(-1)) {
      const agent = this.store.get(id);
      if (agent && isLate(agent)) return true;
      this.#suspects.pop();
    }
    this.#suspects = this.store
      .all()
      .filter(isLate)
      .map(({ id }) => id);
    return this.#suspects.length > 0;
  }
}
