import { Injectable } from '@nestjs/common';
import type { StopListening } from '../../engine/kernel/emitter.js';
import { AgentStore } from './agent-store.js';
import { Desires } from './desires.js';

/** Wakes long polls and sockets when their agent may have something new to hear. */
@Injectable()
export class Followers {
  readonly #byAgent = new Map<string, Set<() => void>>();
  #toldPlan: object | undefined;

  constructor(store: AgentStore, desires: Desires) {
    store.updated.listen((updates) => {
      for (const { id } of updates) this.#wake(id);
    });
    desires.changed.listen(() => {
      const plan = this.#byAgent.size > 0 ? desires.plan : undefined;
      if (plan === this.#toldPlan) return;
      this.#toldPlan = plan;
      for (const agent of this.#byAgent.keys()) this.#wake(agent);
    });
  }

  listen(agent: string, listener: () => void): StopListening {
    const listeners = this.#byAgent.get(agent) ?? new Set();
    this.#byAgent.set(agent, listeners.add(listener));
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.#byAgent.delete(agent);
    };
  }

  #wake(agent: string): void {
    for (const listener of this.#byAgent.get(agent) ?? []) listener();
  }
}
