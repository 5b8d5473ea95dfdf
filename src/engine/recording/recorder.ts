import type { WorldHost } from '../kernel/kernel.js';
import { MICROSECONDS_PER_SECOND } from '../kernel/time.js';
import type { WorldContent } from '../kernel/world-content.js';
import type { World } from '../world/world.js';
import { stampOf } from './content-stamp.js';
import type { RecordedStep } from './recording.js';
import { Witness } from './witness.js';

const LOOK_EVERY_US = MICROSECONDS_PER_SECOND;

/** Where a recording goes. */
export interface Tape {
  readonly maxBytes: number;
  /** Takes each step as JSON, and then null if there was no room for the next. */
  write(step: string | null): void;
}

/** The step that is being gathered. */
export interface OpenStep {
  readonly kind: RecordedStep['kind'];
  /** Taken as text at once, since the world may change what it was given. */
  readonly head: string;
  /** A long command's turns, or the clock's timers and ticks. */
  turns: number;
  isPaused: boolean;
  actorLimit?: RecordedStep['actorLimit'];
}

/** Cuts what a world does into steps, and writes them to a tape until that is full. */
export class Recorder {
  readonly witness = new Witness();
  #step: OpenStep | undefined;
  #contentHash = '';
  #lookedAtUs = 0;
  #written = 0;
  #isFull = false;

  constructor(
    private readonly content: WorldContent,
    private readonly tape: Tape,
  ) {}

  get isFull(): boolean {
    return this.#isFull;
  }

  /** The same host, overheard. */
  overhear(host: WorldHost): WorldHost {
    return {
      ...host,
      onEvent: (event, actorClass) => {
        host.onEvent(event, actorClass);
        if (this.#isFull) return;
        this.witness.seeEvent(event);
        if (this.#written + this.witness.size > this.tape.maxBytes) this.#stop();
      },
      vetoActor: (count) => {
        const detail = host.vetoActor(count);
        if (detail !== undefined && this.#step) this.#step.actorLimit ??= { count, detail };
        return detail;
      },
    };
  }

  /** The open step, if more can be added to it. A change of content needs a step of its own. */
  get step(): OpenStep | undefined {
    return stampOf(this.content).hash === this.#contentHash ? this.#step : undefined;
  }

  isLookDue(world: World): boolean {
    return world.header.timeUs - this.#lookedAtUs >= LOOK_EVERY_US;
  }

  /** The step before it must have been sealed. */
  open(kind: OpenStep['kind'], fields: object = {}): OpenStep {
    const stamp = stampOf(this.content);
    const content = stamp.hash === this.#contentHash ? undefined : stamp;
    this.#contentHash = stamp.hash;
    const head = JSON.stringify({ kind, ...fields, content }).slice(0, -1);
    return (this.#step = { kind, head, turns: 0, isPaused: false });
  }

  seal(world: World): void {
    const step = this.#step;
    this.#step = undefined;
    if (!step || this.#isFull) return;
    const { timeUs, settings } = world.header;
    // A manual world may never be stepped again, so each of its steps is looked at.
    if (settings.clock === 'Manual' ? timeUs > this.#lookedAtUs : this.isLookDue(world)) {
      this.witness.look(world);
      this.#lookedAtUs = timeUs;
    }
    const tail = { pausedAfter: step.isPaused ? step.turns : undefined, actorLimit: step.actorLimit, timeUs };
    const text = `${step.head},${JSON.stringify(tail).slice(1, -1)},"outcome":${this.witness.takeOutcome()}}`;
    this.#written += text.length;
    if (this.#written > this.tape.maxBytes) this.#stop();
    else this.tape.write(text);
  }

  #stop(): void {
    this.#isFull = true;
    this.witness.takeOutcome();
    this.tape.write(null);
  }
}
