import { Injectable } from '@nestjs/common';
import type { StateChange } from '../../engine/features/machine.js';
import { FeatureMachines } from '../../engine/features/machines.js';
import type { FeatureState } from '../../engine/features/states.js';
import { hasWork, type WorkingState } from '../../engine/features/transitions.js';
import type { Failure } from '../../engine/kernel/result.js';
import { ControlLog } from '../events/control-log.js';
import { Emitter } from '../../engine/kernel/emitter.js';
import { Leadership } from '../platform/leadership.js';
import { Lifetime } from '../platform/lifetime.js';
import { Log } from '../platform/log.js';
import { FeatureWork } from './feature-work.js';

export type MachineReader = Pick<
  FeatureMachines,
  'areAllSettled' | 'status' | 'positionOf' | 'holdersOf' | 'preview'
>;

/** How far this process is with what the leader's machines have done. */
export interface Footing {
  /** Whether the climb that follows a start is over. */
  hasRisen(): boolean;
  /** Whether the machine has definitions or code in use that this process has yet to read. */
  lacksContent(feature: string): boolean;
}

/** Runs the machines: announces each step that they take, and does its work. Only the leader's move. */
@Injectable()
export class FeatureRunner {
  /** The machines have gone as far as they can for now. */
  readonly progressed = new Emitter();
  /** A machine of this process has entered a state or, with none, has ended its work. */
  readonly moved = new Emitter<{ readonly feature: string; readonly to?: FeatureState }>();
  /** A cluster replaces it. */
  footing: Footing = { hasRisen: () => this.#machines.areAllSettled, lacksContent: () => false };
  readonly #machines = new FeatureMachines();
  readonly #working = new Set<string>();
  #finished: { feature: string; failure: Failure | undefined }[] = [];
  #isInOneGo = false;

  constructor(
    private readonly lifetime: Lifetime,
    private readonly log: Log,
    private readonly leadership: Leadership,
    private readonly controlLog: ControlLog,
    private readonly work: FeatureWork,
  ) {
    lifetime.started.listen(() => this.update(() => undefined));
    leadership.gained.listen(() => this.#takeOver());
  }

  get machines(): MachineReader {
    return this.#machines;
  }

  /** Work that a leader began goes on after its lead has ended. */
  get isWorking(): boolean {
    return this.#working.size > 0;
  }

  /** The only way to change the machines, so that no step goes unannounced even for a moment. */
  update<Value>(change: (machines: FeatureMachines) => Value): Value {
    const value = change(this.#machines);
    if (!this.leadership.isLeading) this.#machines.review();
    else if (this.lifetime.isRunning) for (const step of this.#machines.advance()) this.#take(step);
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

  /** Work whose end the last leader did not store is done again. */
  #takeOver(): void {
    this.update((machines) => {
      machines.stir();
      for (const feature of machines.graph.order) {
        const { state, isWorking } = machines.positionOf(feature);
        if (isWorking && hasWork(state)) this.#start(feature, state);
      }
    });
  }

  #take(step: StateChange): void {
    const { feature, to, error } = step;
    this.controlLog.emit({ type: 'feature.state-changed', data: step });
    this.moved.emit(step);
    if (error) this.log.pino.warn({ feature, state: to, error }, 'a feature failed');
    if (hasWork(to)) this.#start(feature, to);
  }

  #start(feature: string, state: WorkingState): void {
    this.#working.add(feature);
    // Work starts only after every step of this round is announced, as it may run a project's code.
    Promise.resolve()
      .then(() => this.work.perform(state, feature))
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
      this.update((machines) => {
        for (const each of finished) {
          this.#working.delete(each.feature);
          // Another process may have removed a bundle whose first step was not stored yet.
          if (!this.leadership.isLeading || !machines.isWorkingOn(each.feature)) continue;
          machines.finishWork(each.feature, each.failure);
          this.moved.emit(each);
        }
      });
    });
  }
}
