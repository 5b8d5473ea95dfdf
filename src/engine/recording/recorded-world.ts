import type { Situation } from '../actions/situation.js';
import { isTask, type Task } from '../kernel/command.js';
import type { WorldHost } from '../kernel/kernel.js';
import type { Failure, Result } from '../kernel/result.js';
import type { WorldContent } from '../kernel/world-content.js';
import { SNAPSHOT_FORMAT, SNAPSHOT_VERSION } from '../world/snapshot.js';
import { World, type WorldOrigin } from '../world/world.js';
import { Recorder, type OpenStep, type Tape } from './recorder.js';
import { worldLimitsSchema } from './recording.js';

export type Sender = Parameters<World['perform']>[1];

/** A world that writes down each call that can change it, so that its host need not know of recording. */
export class RecordedWorld extends World {
  readonly #recorder: Recorder;

  constructor(content: WorldContent, host: WorldHost, origin: WorldOrigin, tape: Tape) {
    const recorder = new Recorder(content, tape);
    const { header, records } = origin;
    recorder.open('load', {
      snapshot: { format: SNAPSHOT_FORMAT, version: SNAPSHOT_VERSION, header, records },
      limits: worldLimitsSchema.parse(host.limits),
    });
    super(content, recorder.overhear(host), origin);
    this.#recorder = recorder;
    recorder.seal(this);
  }

  override *start(options: Parameters<World['start']>[0]): Task<void> {
    return yield* this.#follow(super.start(options), this.#begin('start', options));
  }

  override reconcile(situation: Situation): void {
    if (this.#recorder.isFull) return super.reconcile(situation);
    this.#begin('features', { situation });
    this.#watch(() => super.reconcile(situation));
    this.#recorder.seal(this);
  }

  override perform(command: unknown, sender: Sender): Result<unknown> | Task {
    if (this.#recorder.isFull) return super.perform(command, sender);
    const step = this.#begin('command', { command, sender });
    const outcome = this.#watch(() => super.perform(command, sender));
    if (!isTask(outcome)) return this.#conclude(outcome);
    step.isPaused = true;
    return this.#follow(outcome, step);
  }

  override advanceOnce(targetUs: number): boolean {
    const recorder = this.#recorder;
    if (recorder.isFull) return super.advanceOnce(targetUs);
    const step = recorder.step?.kind === 'clock' ? recorder.step : this.#begin('clock');
    step.turns += 1;
    step.isPaused = true;
    if (this.#watch(() => super.advanceOnce(targetUs))) return true;
    step.turns -= 1;
    step.isPaused = false;
    // What subscribers have heard is written at once. A stretch in which nothing happens stays one step.
    if (recorder.witness.size > 0 || (step.turns > 0 && recorder.isLookDue(this))) recorder.seal(this);
    return false;
  }

  /** Features and the clock can come between a long command's turns, and replay must put them there too. */
  *#follow<Value>(task: Task<Value>, first: OpenStep): Task<Value> {
    let step = first;
    let failure: Failure | undefined;
    for (;;) {
      if (failure || this.#recorder.step !== step) step = this.#begin('resume', { failure });
      step.turns += 1;
      step.isPaused = false;
      const progress = this.#watch(() => task.next(failure));
      if (progress.done) return this.#conclude(progress.value);
      step.isPaused = true;
      failure = yield progress.value;
    }
  }

  #begin(kind: OpenStep['kind'], fields?: object): OpenStep {
    this.#recorder.seal(this);
    return this.#recorder.open(kind, fields);
  }

  #conclude<Value>(result: Result<Value>): Result<Value> {
    if (!this.#recorder.isFull) this.#recorder.witness.seeResult(result);
    this.#recorder.seal(this);
    return result;
  }

  /** The step in which a world broke is the one that its recording is wanted for. */
  #watch<Value>(act: () => Value): Value {
    try {
      return act();
    } catch (thrown) {
      this.#recorder.witness.seeThrown(thrown);
      this.#recorder.seal(this);
      throw thrown;
    }
  }
}
