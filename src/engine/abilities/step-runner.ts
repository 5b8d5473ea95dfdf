import type { Kernel } from '../kernel/kernel.js';
import { LONGEST_SECONDS, toMicroseconds } from '../kernel/time.js';
import type { TimerKind } from '../kernel/timer-queue.js';
import type { Step } from './ability-definition.js';
import type { Activation, Wait } from './ability-records.js';
import type { Signal, StepOutcome } from './ability-step.js';
import type { Run } from './run.js';

export interface RunnerHost {
  /** Undefined once the activation has ended. */
  runOf(activation: Activation): Run | undefined;
  /** With a reason, it is cancelled. */
  end(activation: Activation, reason?: string): void;
}

interface Waiting {
  readonly activation: Activation;
  readonly wait: Wait;
}

/** Runs an activation's steps until one waits, and goes on when that wait is over. */
export class StepRunner {
  readonly #timer: TimerKind<Waiting> = {
    name: 'ability wait',
    phase: 0,
    fire: (waiting) => this.#onDeadline(waiting),
  };

  constructor(
    private readonly kernel: Kernel,
    private readonly host: RunnerHost,
  ) {}

  restore(activation: Activation): void {
    for (const wait of activation.waits)
      if (wait.deadline) this.kernel.clock.restore(wait.deadline, this.#timer, { activation, wait });
  }

  stopWaiting(activation: Activation): void {
    for (const { deadline } of activation.waits) this.kernel.clock.cancel(deadline);
    activation.waits = [];
  }

  proceed(run: Run): void {
    const { activation } = run;
    const { frames } = activation;
    const { program } = run.ability;
    while (run.isRunning && activation.waits.length === 0) {
      run.layers.actors.touch(run.owner);
      const frame = frames.at(-1);
      if (!frame) return this.host.end(activation);
      const step = program[frame.list]?.[frame.index];
      if (!step && frame.repeats < 1) frames.pop();
      else if (!this.kernel.work.spend(activation.ability))
        return this.host.end(activation, 'The work budget was spent.');
      else if (!step) [frame.index, frame.repeats] = [0, frame.repeats - 1];
      else this.#follow(run, step, { list: frame.list, index: frame.index++, isBranch: false });
    }
  }

  /** The wait of this run that a signal ends, if any. */
  findListener(run: Run, signal: Signal): Wait | undefined {
    return run.activation.waits.find((wait) => {
      const step = stepAt(run, wait);
      return step?.type.hears?.(step.params, signal, run);
    });
  }

  /** Harmless if the wait has ended meanwhile. */
  resume(activation: Activation, wait: Wait, signal?: Signal): void {
    const run = this.host.runOf(activation);
    if (!run || !activation.waits.includes(wait)) return;
    this.stopWaiting(activation);
    const step = stepAt(run, wait);
    if (signal) step?.type.onHeard?.(step.params, signal, run);
    if (wait.isBranch) activation.frames.push({ list: wait.list, index: 1, repeats: 0 });
    this.proceed(run);
  }

  #follow(run: Run, step: Step, place: Pick<Wait, 'list' | 'index' | 'isBranch'>): StepOutcome {
    const { activation } = run;
    const outcome = step.type.run(step.params, run);
    if (!outcome || !run.isRunning) return outcome;
    if (outcome.go === 'wait') this.#wait(activation, step, place, outcome.seconds);
    else if (outcome.go === 'cancel') this.host.end(activation, outcome.reason);
    else if (outcome.go === 'end') this.host.end(activation);
    else if (outcome.go === 'enter')
      activation.frames.push({ list: step.blocks[outcome.block] ?? 0, index: 0, repeats: outcome.times - 1 });
    else this.#race(run, step);
    return outcome;
  }

  /** Starts the wait that opens each branch. One that need not wait at all wins at once. */
  #race(run: Run, { blocks }: Step): void {
    const { activation } = run;
    for (const list of blocks) {
      const opener = stepAt(run, { list, index: 0 });
      const outcome = opener && this.#follow(run, opener, { list, index: 0, isBranch: true });
      if (!run.isRunning) return;
      if (outcome?.go === 'wait') continue;
      this.stopWaiting(activation);
      return void activation.frames.push({ list, index: 1, repeats: 0 });
    }
  }

  #wait(
    activation: Activation,
    { params }: Step,
    { list, index, isBranch }: Pick<Wait, 'list' | 'index' | 'isBranch'>,
    seconds = Infinity,
  ): void {
    const { clock } = this.kernel;
    const timeout = typeof params.timeout === 'number' ? params.timeout : Infinity;
    const wait: Wait = { list, index, isBranch, deadline: null, timesOut: timeout < seconds };
    const delay = Math.min(seconds, timeout);
    if (delay < Infinity) {
      wait.deadline = clock.schedule(
        clock.nowUs + Math.max(1, toMicroseconds(Math.min(delay, LONGEST_SECONDS))),
        this.#timer,
        { activation, wait },
      );
    }
    activation.waits.push(wait);
  }

  #onDeadline({ activation, wait }: Waiting): void {
    if (!wait.timesOut) return this.resume(activation, wait);
    const run = this.host.runOf(activation);
    const step = run && stepAt(run, wait);
    if (!run || step?.onTimeout === undefined)
      return this.host.end(activation, `${step?.type.name} timed out.`);
    this.stopWaiting(activation);
    activation.frames.splice(0, Infinity, { list: step.onTimeout, index: 0, repeats: 0 });
    this.proceed(run);
  }
}

export function stepAt(run: Run, { list, index }: Pick<Wait, 'list' | 'index'>): Step | undefined {
  return run.ability.program[list]?.[index];
}
