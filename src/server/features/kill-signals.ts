import { Injectable } from '@nestjs/common';
import { NameMap } from '../../engine/kernel/name-map.js';

/** Lets work that is under way for a feature hear of a kill switch. */
@Injectable()
export class KillSignals {
  readonly #controllers = new NameMap<AbortController>();

  /** Aborted for as long as the feature, or one that it needs, is killed. */
  signalFor(feature: string): AbortSignal {
    return this.#controllerOf(feature).signal;
  }

  follow(killed: NameMap<unknown>): void {
    for (const [feature, { signal }] of Array.from(this.#controllers))
      if (signal.aborted && !killed.has(feature)) this.#controllers.delete(feature);
    for (const feature of killed.names())
      this.#controllerOf(feature).abort(new Error(`A kill switch stopped ${feature}.`));
  }

  #controllerOf(feature: string): AbortController {
    const controller = this.#controllers.get(feature) ?? new AbortController();
    this.#controllers.set(feature, controller);
    return controller;
  }
}
