import { Clock } from './clock.js';
import { Definitions } from './definitions.js';
import { Emitter } from './emitter.js';
import type { Header } from './header.js';
import { nextRandom } from './random.js';
import type { Records } from './records.js';
import type { ScriptWorld, WorldReader } from './script-world.js';
import { Sources } from './sources.js';
import { toSeconds } from './time.js';
import { Work } from './work.js';
import type { WorldContent } from './world-content.js';

export interface WorldEvent {
  readonly type: string;
  /** In world seconds. */
  readonly time: number;
  readonly data: Readonly<Record<string, unknown>>;
}

export interface WorldLimits {
  /** Consequences of one command or timer. */
  readonly maxCommandWork: number;
  /** Timers, their consequences, and things touched by ticks, in one step. */
  readonly maxStepWork: number;
  /** Work in a step whose repeating timers alone would take it past `maxStepWork`. Without it, nothing is foreseen. */
  readonly maxOversizedStepWork?: number;
  /** Component requests, and again extension handlers, past which a command may add no more. */
  readonly maxRegistrations: number;
  readonly maxTargetingHandles: number;
  /** Work on queued targeting requests in one tick. */
  readonly maxTargetingWork: number;
  /** In centimetres, for the places that commands name. It can only narrow the world's own extent. */
  readonly maxCoordinate?: number;
}

/** What a world needs from whoever runs it. */
export interface WorldHost {
  readonly limits: WorldLimits;
  /** `actorClass` is the class of `data.actor`, which may be gone by the time that anyone asks. */
  onEvent(event: WorldEvent, actorClass: string | undefined): void;
  /** Why a world that has this many actors may not have one more, if it may not. */
  vetoActor(count: number): string | undefined;
}

export interface KernelParts {
  readonly content: WorldContent;
  readonly header: Header;
  readonly records: Records;
  readonly host: WorldHost;
  readonly scripts: { readonly reader: WorldReader; readonly writer: ScriptWorld };
}

/** What every layer of one world shares. It knows no game rule. */
export class Kernel {
  readonly content: WorldContent;
  readonly header: Header;
  readonly records: Records;
  readonly host: WorldHost;
  readonly scripts: KernelParts['scripts'];
  readonly definitions: Definitions;
  readonly work: Work;
  readonly clock: Clock;
  readonly sources = new Sources();
  /** A loaded world is about to run, under definitions that may have changed since it was stored. */
  readonly resumed = new Emitter();

  constructor({ content, header, records, host, scripts }: KernelParts) {
    this.content = content;
    this.header = header;
    this.records = records;
    this.host = host;
    this.scripts = scripts;
    this.definitions = new Definitions(content, header);
    const limit = host.limits.maxCommandWork;
    this.work = new Work(limit, (chain) => this.emit('world.limit-exceeded', { limit, chain }));
    this.clock = new Clock(header, this.work);
  }

  /** `data` must not be changed afterwards. */
  emit(type: string, data: WorldEvent['data'], actorClass?: string): void {
    this.host.onEvent({ type, time: toSeconds(this.header.timeUs), data }, actorClass);
  }

  random(): number {
    return nextRandom(this.header.random);
  }

  nextSerial(): number {
    return (this.header.lastSerial += 1);
  }

  /** `actor-1`, `actor-2` and so on, past any that a caller has chosen. */
  generateId(prefix: string, taken?: { has(id: string): boolean }): string {
    const { counters } = this.header;
    for (;;) {
      const id = `${prefix}-${(counters[prefix] = (counters[prefix] ?? 0) + 1)}`;
      if (!taken?.has(id)) return id;
    }
  }
}
