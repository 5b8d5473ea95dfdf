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
}

export interface Timer {
  readonly deadline: Deadline;
  readonly kind: TimerKind<unknown>;
  readonly owner: unknown;
  place: number;
}

/** A binary heap over the deadlines in a world's records. It is an index: loading a world builds it again. */
export class TimerQueue {
  readonly #heap: Timer[] = [];
  readonly #bySerial = new Map<number, Timer>();

  get next(): Timer | undefined {
    return this.#heap[0];
  }

  has({ serial }: Deadline): boolean {
    return this.#bySerial.has(serial);
  }

  add<Owner>(deadline: Deadline, kind: TimerKind<Owner>, owner: Owner): void {
    const timer = { deadline, kind, owner, place: this.#heap.length };
    this.#bySerial.set(deadline.serial, timer);
    this.#heap.push(timer);
    this.#sift(timer);
  }

  /** Harmless for a timer that has fired or was never set. */
  remove(deadline: Deadline | null | undefined): void {
    const timer = deadline && this.#bySerial.get(deadline.serial);
    if (!timer) return;
    this.#bySerial.delete(deadline.serial);
    const last = this.#heap.pop();
    if (!last || last === timer) return;
    this.#put(last, timer.place);
    this.#sift(last);
  }

  #sift(timer: Timer): void {
    const heap = this.#heap;
    for (let parent; timer.place > 0 && (parent = heap[(timer.place - 1) >> 1]) && isBefore(timer, parent);)
      this.#swap(timer, parent);
    for (;;) {
      const left = heap[2 * timer.place + 1];
      const right = heap[2 * timer.place + 2];
      const child = left && right && isBefore(right, left) ? right : left;
      if (!child || !isBefore(child, timer)) return;
      this.#swap(timer, child);
    }
  }

  #swap(first: Timer, second: Timer): void {
    const { place } = first;
    this.#put(first, second.place);
    this.#put(second, place);
  }

  #put(timer: Timer, place: number): void {
    this.#heap[place] = timer;
    timer.place = place;
  }
}

function isBefore(first: Timer, second: Timer): boolean {
  const order =
    first.deadline.atUs - second.deadline.atUs ||
    first.kind.phase - second.kind.phase ||
    first.deadline.serial - second.deadline.serial;
  return order < 0;
}
