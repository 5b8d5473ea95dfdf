import type { Failure } from '../kernel/result.js';
import { isAbove, lowerOf, type DestinationState, type FeatureState } from './states.js';
import { ABANDONED, hasWork, setbackOf, type Leg, type Setback } from './transitions.js';

export interface StateChange {
  readonly feature: string;
  readonly from: FeatureState;
  readonly to: FeatureState;
  readonly error?: Failure;
}

interface Journey {
  readonly start: DestinationState;
  readonly leg: Leg;
  readonly remaining: FeatureState[];
}

interface Stall {
  readonly error: Failure;
  readonly setback: Setback;
  readonly leg: Leg;
}

/** All of a machine, as plain data. */
export interface Position {
  readonly state: FeatureState;
  readonly secured: DestinationState;
  readonly journey?: Journey | undefined;
  readonly stall?: Stall | undefined;
  readonly isWorking: boolean;
}

export const FIRST_POSITION: Position = {
  state: 'UnknownStatus',
  secured: 'UnknownStatus',
  isWorking: false,
};

/** One feature's position on the ladder. It knows how to take a step, never whether it should. */
export class FeatureMachine {
  #state: FeatureState = 'UnknownStatus';
  #secured: DestinationState = 'UnknownStatus';
  #journey: Journey | undefined;
  #stall: Stall | undefined;
  #isWorking = false;

  constructor(readonly feature: string) {}

  get state(): FeatureState {
    return this.#state;
  }

  /** The highest destination whose work is in place and not being undone. */
  get secured(): DestinationState {
    return this.#secured;
  }

  /** The highest destination that it has any part of, and for which it needs its dependencies. */
  get occupied(): DestinationState {
    if (!this.#journey) return this.#secured;
    const { start, leg } = this.#journey;
    return isAbove(leg.to, start) || this.#state === 'DeactivatingDependencies' ? leg.to : start;
  }

  get error(): Failure | null {
    return this.#stall?.error ?? null;
  }

  get isWorking(): boolean {
    return this.#isWorking;
  }

  /** The leg that it is on, if it is between destinations and has not failed. */
  get leg(): Leg | undefined {
    return this.#journey?.leg;
  }

  /** The state that `step` would enter. */
  get upcoming(): FeatureState | undefined {
    return this.#journey?.remaining[0];
  }

  /** The step that a retry would begin with. */
  get retryFrom(): FeatureState | undefined {
    return this.#stall?.setback.retryFrom;
  }

  get position(): Position {
    const [state, secured, stall, isWorking] = [this.#state, this.#secured, this.#stall, this.#isWorking];
    return { state, secured, journey: copyOf(this.#journey), stall, isWorking };
  }

  /** Puts it where another machine is, with no step taken. */
  place({ state, secured, journey, stall, isWorking }: Position): void {
    [this.#state, this.#secured, this.#stall, this.#isWorking] = [state, secured, stall, isWorking];
    this.#journey = copyOf(journey);
  }

  begin(leg: Leg): StateChange {
    this.#journey = { start: this.#secured, leg, remaining: [...leg.through, leg.to] };
    this.#secured = lowerOf(this.#secured, leg.to);
    return this.step();
  }

  step(): StateChange {
    const next = this.#journey?.remaining.shift();
    if (!next || this.#isWorking) throw new Error(`${this.feature} cannot step on from ${this.#state}`);
    this.#stall = undefined;
    this.#isWorking = hasWork(next);
    if (!this.#isWorking) this.#arriveIfDone();
    return this.#enter(next);
  }

  /** Ends the current state's work. Only a failure changes the state. */
  finishWork(error?: Failure): StateChange | undefined {
    const leg = this.leg;
    if (!leg || !this.#isWorking) throw new Error(`${this.feature} has no work in ${this.#state}`);
    this.#isWorking = false;
    if (error === ABANDONED) {
      this.#journey = undefined;
      return this.#enter(this.#secured);
    }
    const setback = error && setbackOf(this.#state, error);
    if (error && setback) return this.stall(leg, setback, error);
    this.#arriveIfDone();
    return undefined;
  }

  stall(leg: Leg, setback: Setback, error: Failure): StateChange {
    this.#journey = undefined;
    this.#stall = { error, setback, leg };
    return { ...this.#enter(setback.restsIn), error };
  }

  retry(): StateChange {
    const { leg, setback } = this.#requireStall();
    const remaining = [...leg.through.slice(leg.through.indexOf(setback.retryFrom)), leg.to];
    this.#journey = { start: this.#secured, leg, remaining };
    return this.step();
  }

  /** Leaves an error state for the destination below it. */
  backOut(): StateChange {
    return this.begin({ through: this.#requireStall().setback.backOutThrough, to: this.#secured });
  }

  #requireStall(): Stall {
    if (!this.#stall) throw new Error(`${this.feature} has not failed`);
    return this.#stall;
  }

  #arriveIfDone(): void {
    if (this.#journey?.remaining.length !== 0) return;
    this.#secured = this.#journey.leg.to;
    this.#journey = undefined;
  }

  #enter(to: FeatureState): StateChange {
    const from = this.#state;
    this.#state = to;
    return { feature: this.feature, from, to };
  }
}

function copyOf(journey: Journey | undefined): Journey | undefined {
  return journey && { ...journey, remaining: [...journey.remaining] };
}
