import * as z from 'zod';

/** A timer as its owner's record keeps it. Of two at one instant, the one that was set first fires first. */
export const deadlineSchema = z.strictObject({ atUs: z.int().min(0), serial: z.int().min(0) });

export type Deadline = z.output<typeof deadlineSchema>;

/** What timers of one sort do. It is shared, so that a timer costs no closure. */
export interface TimerKind<Owner> {
  readonly name: string;
  /** At one instant, a lower phase fires before a higher one, whichever was set first. */
  readonly phase: number;
  fire(owner: Owner): void;
  /** Reads what `fire` will, changes nothing, and gives any sum of it. See `fetchAhead`. */
  peek?(owner: Owner): number;
  /** In microseconds, for a timer that sets itself again. */
  periodOf?(owner: Owner): number | null | undefined;
}

interface Lane {
  readonly delayUs: number;
  /** Undefined once it has been dropped. */
  last: Timer | undefined;
}

export interface Timer {
  readonly deadline: Deadline;
  kind: TimerKind<unknown>;
  owner: unknown;
  /** Where others with its delay join. It is kept after it fires, since it may well be set again. */
  lane: Lane | undefined;
  /** Its neighbours in its line. */
  ahead: Timer | undefined;
  behind: Timer | undefined;
  /** In the heap, while it leads its line. */
  place: number;
  isFetched: boolean;
}

const NOWHERE = -1;
const FETCHED_AT_ONCE = 32;

/** A deadline that leads to its timer with no look-up. It is stored and copied as a plain one. */
class Ticket implements Deadline {
  atUs = 0;
  serial = 0;
  readonly #timer: Timer;

  constructor(kind: TimerKind<unknown>, owner: unknown) {
    this.#timer = createTimer(this, kind, owner);
  }

  get timer(): Timer {
    return this.#timer;
  }
}

function createTimer(deadline: Deadline, kind: TimerKind<unknown>, owner: unknown): Timer {
  return {
    deadline,
    kind,
    owner,
    lane: undefined,
    ahead: undefined,
    behind: undefined,
    place: NOWHERE,
    isFetched: false,
  };
}

/**
 * An index over the deadlines in a world's records: loading a world builds it again. Timers with the same delay
 * fall due in the order that they were set, so they stand in a line, and only each line's first is in the heap.
 */
export class TimerQueue {
  readonly #heap: Timer[] = [];
  readonly #lanes = new Map<number, Lane>();
  /** Those whose deadlines were made elsewhere, by serial. */
  readonly #adopted = new Map<number, Timer>();
  /** Of what `fetchAhead` last read. It means nothing, but keeps the compiler from skipping the reads. */
  fetchedSum = 0;

  get next(): Timer | undefined {
    return this.#heap[0];
  }

  /** In no set order. */
  *[Symbol.iterator](): Iterator<Timer> {
    for (const first of this.#heap)
      for (let timer: Timer | undefined = first; timer; timer = timer.behind) yield timer;
  }

  /** Whether `add` has had this serial. */
  has({ serial }: Deadline): boolean {
    return this.#adopted.has(serial);
  }

  /** For a deadline from a loaded record. */
  add<Owner>(deadline: Deadline, kind: TimerKind<Owner>, owner: Owner): void {
    const timer = createTimer(deadline, kind, owner);
    this.#adopted.set(deadline.serial, timer);
    this.#insert(timer, 0);
  }

  /** Gives the deadline for a record to keep. That may be `replaced`, moved in place. */
  start<Owner>(
    { atUs, serial }: Deadline,
    delayUs: number,
    kind: TimerKind<Owner>,
    owner: Owner,
    replaced?: Deadline | null,
  ): Deadline {
    this.remove(replaced);
    const ticket = replaced instanceof Ticket ? replaced : new Ticket(kind, owner);
    const { timer } = ticket;
    ticket.atUs = atUs;
    ticket.serial = serial;
    timer.kind = kind;
    timer.owner = owner;
    timer.isFetched = false;
    this.#insert(timer, delayUs);
    return ticket;
  }

  /**
   * In a large world a timer spends most of its time waiting for memory, one read after another. Reading for
   * the next few in one short loop lets those waits overlap.
   */
  fetchAhead(first: Timer): void {
    let sum = 0;
    let timer: Timer | undefined = first;
    for (let count = 0; timer && count < FETCHED_AT_ONCE; count += 1, timer = timer.behind) {
      timer.isFetched = true;
      sum += timer.deadline.serial + (timer.kind.peek?.(timer.owner) ?? 0);
    }
    this.fetchedSum = sum;
  }

  /** Harmless for a timer that has fired or was never set. */
  remove(deadline: Deadline | null | undefined): void {
    if (deadline instanceof Ticket) return this.#extract(deadline.timer);
    const timer = deadline && this.#adopted.get(deadline.serial);
    if (!timer) return;
    this.#adopted.delete(deadline.serial);
    this.#extract(timer);
  }

  #insert(timer: Timer, delayUs: number): void {
    if (timer.lane?.delayUs !== delayUs || !timer.lane.last) timer.lane = this.#laneFor(delayUs);
    const { last } = timer.lane;
    timer.lane.last = timer;
    if (last && isBefore(last, timer)) {
      last.behind = timer;
      timer.ahead = last;
    } else {
      this.#sift(timer, this.#heap.length);
    }
  }

  #laneFor(delayUs: number): Lane {
    let lane = this.#lanes.get(delayUs);
    if (!lane) this.#lanes.set(delayUs, (lane = { delayUs, last: undefined }));
    return lane;
  }

  #extract(timer: Timer): void {
    const { ahead, behind, place, lane } = timer;
    if (!ahead && place === NOWHERE) return;
    timer.ahead = timer.behind = undefined;
    timer.place = NOWHERE;
    if (ahead) ahead.behind = behind;
    if (behind) behind.ahead = ahead;
    else if (lane?.last === timer) {
      lane.last = ahead;
      if (!ahead) this.#lanes.delete(lane.delayUs);
    }
    if (place === NOWHERE) return;
    const heir = behind ?? this.#heap.pop();
    if (heir && heir !== timer) this.#sift(heir, place);
  }

  /** Puts a timer in the heap, from the gap at `from`. */
  #sift(timer: Timer, from: number): void {
    const heap = this.#heap;
    let gap = from;
    for (let parent; gap > 0 && (parent = heap[(gap - 1) >> 1]) && isBefore(timer, parent);)
      gap = this.#put(parent, gap);
    while (2 * gap + 1 < heap.length) {
      const left = heap[2 * gap + 1];
      const right = 2 * gap + 2 < heap.length ? heap[2 * gap + 2] : undefined;
      const child = left && right && isBefore(right, left) ? right : left;
      if (!child || !isBefore(child, timer)) break;
      gap = this.#put(child, gap);
    }
    this.#put(timer, gap);
  }

  /** Gives the place that it has left. */
  #put(timer: Timer, place: number): number {
    const left = timer.place;
    this.#heap[place] = timer;
    timer.place = place;
    return left;
  }
}

function isBefore(first: Timer, second: Timer): boolean {
  const order =
    first.deadline.atUs - second.deadline.atUs ||
    first.kind.phase - second.kind.phase ||
    first.deadline.serial - second.deadline.serial;
  return order < 0;
}
