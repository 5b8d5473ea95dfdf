import { Injectable } from '@nestjs/common';
import type { StateChange } from '../../engine/features/machine.js';
import { FeatureMachines } from '../../engine/features/machines.js';
import { hasWork } from '../../engine/features/transitions.js';
import type { Failure } from '../../engine/kernel/result.js';
import { ControlLog } from '../events/control-log.js';
import { Emitter } from '../../engine/kernel/emitter.js';
import { Lifetime } from '../platform/lifetime.js';
import { Log } from '../platform/log.js';
import { FeatureWork } from './feature-work.js';

export type MachineReader = Pick<FeatureMachines, 'areAllSettled' | 'status' | 'holdersOf' | 'preview'>;

/** Runs the machines: announces each step that they take, and does its work. */
@Injectable()
export class FeatureRunner {
  /** The machines have gone as far as they can for now. */
  readonly progressed = new Emitter();
  readonly #machines = new FeatureMachines();
  #finished: { feature: string; failure: Failure | undefined }[] = [];
  #isInOneGo = false;

  constructor(
    private readonly lifetime: Lifetime,
    private readonly log: Log,
    private readonly controlLog: ControlLog,
    private readonly work: FeatureWork,
  ) {
    lifetime.started.listen(() => this.update(() => undefined));
  }

  get machines(): MachineReader {
    return this.#machines;
  }

  /** The only way to change the machines, so that no step goes unannounced even for a moment. */
  update<Value>(change: (machines: FeatureMachines) => Value): Value {
    const value = change(this.#machines);
    if (this.lifetime.isRunning) for (const step of this.#machines.advance()) this.#take(step);
    if (!this.#isInOneGo) this.progressed.emit();
    return value;
  }

  /** Makes many updates, and reports progress once. */
  inOneGo(updates: () => void): void {
    this.#isInOneGo = true;
    try {
      updates();
    } finally {
      this.#isInOneGo = false;
      this.progressed.emit();
    }
  }

  #take(step: StateChange): void {
    const { feature, to, error } = step;
    this.controlLog.emit({ type: 'feature.state-changed', data: step });
    if (error) this.log.pino.warn({ feature, state: to, error }, 'a feature failed');
    if (!hasWork(to)) return;
    // Work starts only after every step of this round is announced, as it may run a project's code.
    Promise.resolve()
      .then(() => this.work.perform(to, feature))
      .then(
        (failure) => this.#finish(feature, failure),
        (bug: unknown) =>
          this.#finish(feature, { code: 'internal_error', message: this.log.explain(bug).detail }),
      );
  }

  /** Work that ends in one turn is reported together, so a feature with many dependants is reconsidered once. */
  #finish(feature: string, failure: Failure | undefined): void {
    if (this.#finished.push({ feature, failure }) > 1) return;
    setImmediate(() => {
      const finished = this.#finished;
      this.#finished = [];
      this.update((machines) => finished.forEach((each) => machines.finishWork(each.feature, each.failure)));
    });
  }
}
