import type { Header } from './header.js';
import { InvalidRecords } from './records.js';
import { MICROSECONDS_PER_SECOND } from './time.js';
import { TimerQueue, type Deadline, type Timer, type TimerKind } from './timer-queue.js';
import type { Work } from './work.js';

/** Something that runs on each tick while it has anything to do. */
export interface Ticker {
  readonly name: string;
  /** How many things the next tick would touch. With none anywhere, ticks are skipped. */
  load(): number;
  tick(seconds: number): void;
}

const hasLoad = (ticker: Ticker): boolean => ticker.load() > 0;

/** A world's time. It jumps from one thing that is due to the next, so an idle stretch costs nothing. */
export class Clock {
  readonly #timers = new TimerQueue();
  readonly #tickers: Ticker[] = [];

  constructor(
    private readonly header: Header,
    private readonly work: Work,
  ) {}

  get nowUs(): number {
    return this.header.timeUs;
  }

  /** When something next happens, or infinity. */
  get nextDueUs(): number {
    return Math.min(this.#timers.next?.deadline.atUs ?? Infinity, this.#nextTickUs());
  }

  /**
   * The caller keeps the deadline in its record, and gives it to `restore` when the world is loaded. One that is
   * `replaced` is cancelled and used again, so that a repeating timer makes no garbage.
   */
  schedule<Owner>(atUs: number, kind: TimerKind<Owner>, owner: Owner, replaced?: Deadline | null): Deadline {
    const deadline = { atUs, serial: (this.header.lastSerial += 1) };
    return this.#timers.start(deadline, atUs - this.nowUs, kind, owner, replaced);
  }

  restore<Owner>(deadline: Deadline, kind: TimerKind<Owner>, owner: Owner): void {
    // Of two timers with one serial, one could never be removed, and would fire for ever.
    if (deadline.serial > this.header.lastSerial || this.#timers.has(deadline)) {
      const message = `A ${kind.name} timer has the serial ${deadline.serial}, which is not its own.`;
      throw new InvalidRecords([{ path: [], message }]);
    }
    this.#timers.add(deadline, kind, owner);
  }

  cancel(deadline: Deadline | null | undefined): void {
    this.#timers.remove(deadline);
  }

  get timers(): Iterable<Timer> {
    return this.#timers;
  }

  addTicker(ticker: Ticker): void {
    this.#tickers.push(ticker);
  }

  /**
   * Runs the next timer or tick up to `targetUs`, and returns how much work that was. With none left it
   * moves to the target and returns 0. At one instant, timers come before the tick.
   */
  advanceOnce(targetUs: number): number {
    const { header, work } = this;
    const timer = this.#timers.next;
    const tickUs = this.#nextTickUs();
    if (timer && timer.deadline.atUs <= Math.min(tickUs, targetUs)) {
      header.timeUs = Math.max(header.timeUs, timer.deadline.atUs);
      header.tickedThroughUs = Math.max(header.tickedThroughUs, header.timeUs - 1);
      if (!timer.isFetched) this.#timers.fetchAhead(timer);
      this.#timers.remove(timer.deadline);
      work.begin(timer.kind.name);
      timer.kind.fire(timer.owner);
      return 1 + work.finish();
    }
    header.timeUs = header.tickedThroughUs = Math.max(header.timeUs, Math.min(tickUs, targetUs));
    if (tickUs > targetUs) return 0;
    let done = 1;
    for (const ticker of this.#tickers) {
      const load = ticker.load();
      if (load === 0) continue;
      work.begin(ticker.name);
      work.allowFor(load);
      ticker.tick(1 / header.settings.tickRate);
      done += load + work.finish();
    }
    return done;
  }

  #nextTickUs(): number {
    if (!this.#tickers.some(hasLoad)) return Infinity;
    const { tickedThroughUs, settings } = this.header;
    for (
      let tick = Math.floor((tickedThroughUs / MICROSECONDS_PER_SECOND) * settings.tickRate);
      ;
      tick += 1
    ) {
      const atUs = Math.floor((tick * MICROSECONDS_PER_SECOND) / settings.tickRate);
      if (atUs > tickedThroughUs) return atUs;
    }
  }
}
