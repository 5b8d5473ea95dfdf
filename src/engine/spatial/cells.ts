/** What a grid stores. It is all in typed arrays, since a search spends most of its time waiting for memory. */

export const NONE = -1;

// A slot is one cache line: its centre and half size as six floats, then four integers.
export const FLOATS = 8;
export const INTEGERS = 16;
export const NEXT = 12;
const PREVIOUS = 13;
const BUCKET = 14;
/** The last search that saw it, since a search may come to it twice. */
export const SEEN_IN = 15;

const FIRST_CAPACITY = 16;
const BUCKETS_PER_SLOT = 2;
const CHAINS_IN_A_BATCH = 32;

/** Two views of one buffer. */
export class Slots {
  floats = new Float64Array(FIRST_CAPACITY * FLOATS);
  integers = new Int32Array(this.floats.buffer);

  makeRoomFor(slot: number): void {
    if (slot * FLOATS < this.floats.length) return;
    const integers = new Int32Array(2 * this.integers.length);
    integers.set(this.integers);
    this.integers = integers;
    this.floats = new Float64Array(integers.buffer);
  }
}

/**
 * The chains of a batch of cells, walked side by side. Followed one by one, each slot would be a wait for memory
 * of its own; with no branch between the reads, the processor fetches one slot of every chain at once.
 */
export class Chains {
  #fronts = new Int32Array(CHAINS_IN_A_BATCH);
  #nexts = new Int32Array(CHAINS_IN_A_BATCH);
  #count = 0;
  #cells = 0;
  /** It means nothing, but keeps the compiler from skipping a read that is made only to fetch it. */
  fetched = 0;

  constructor(private readonly slots: Slots) {}

  /** Returns whether the batch is now full. */
  add(head: number): boolean {
    this.#fronts[this.#count] = head;
    this.#count += oneUnlessNone(head);
    this.#cells += 1;
    return this.#cells === CHAINS_IN_A_BATCH;
  }

  drain(visit: (slot: number) => void): void {
    const { integers } = this.slots;
    let count = this.#count;
    this.#count = this.#cells = 0;
    while (count > 0) {
      const fronts = this.#fronts;
      const nexts = this.#nexts;
      let left = 0;
      for (let index = 0; index < count; index += 1) {
        const at = (fronts[index] ?? 0) * INTEGERS;
        const next = integers[at + NEXT] ?? NONE;
        // A buffer need not start on a cache line, so a slot's start may be on another than its end.
        this.fetched = (integers[at] ?? 0) & 1;
        nexts[left] = next;
        left += oneUnlessNone(next);
      }
      for (let index = 0; index < count; index += 1) visit(fronts[index] ?? 0);
      this.#fronts = nexts;
      this.#nexts = fronts;
      count = left;
    }
  }
}

const oneUnlessNone = (slot: number): number => ~slot >>> 31;

/** The solid slots, or the others, of one range of sizes, each chained in the bucket of the cell that holds its centre. */
export class Level {
  readonly members = new Set<number>();
  heads = new Int32Array(FIRST_CAPACITY).fill(NONE);
  // The most that any member has reached from its centre, and the heights between which centres have been.
  reachX = 0;
  reachY = 0;
  reachZ = 0;
  lowest = Infinity;
  highest = -Infinity;
  readonly #perCell: number;

  constructor(
    readonly cellSize: number,
    readonly isSolid: boolean,
    private readonly slots: Slots,
  ) {
    this.#perCell = 1 / cellSize;
  }

  cellOf(coordinate: number): number {
    return Math.floor(coordinate * this.#perCell + 0.5);
  }

  /** Neighbours along X are neighbours in memory. Cells that share a bucket cost a few needless bounds tests. */
  bucketOf(x: number, y: number, z: number): number {
    const { length } = this.heads;
    const row = (Math.imul(y, 0x9e3779b1) + Math.imul(z, 0x6a09e667)) >>> (Math.clz32(length) + 1);
    return (row + x) & (length - 1);
  }

  add(slot: number): void {
    this.members.add(slot);
    if (this.members.size * BUCKETS_PER_SLOT <= this.heads.length) return this.#link(slot);
    this.heads = new Int32Array(2 * this.heads.length).fill(NONE);
    for (const member of this.members) this.#link(member);
  }

  delete(slot: number): void {
    this.members.delete(slot);
    this.#unlink(slot);
  }

  /** After a member's centre has changed. */
  follow(slot: number): void {
    if (this.#bucketFor(slot) === this.slots.integers[slot * INTEGERS + BUCKET]) return;
    this.#unlink(slot);
    this.#link(slot);
  }

  #bucketFor(slot: number): number {
    const { floats } = this.slots;
    const at = slot * FLOATS;
    const z = floats[at + 2] ?? 0;
    if (z < this.lowest) this.lowest = z;
    if (z > this.highest) this.highest = z;
    return this.bucketOf(this.cellOf(floats[at] ?? 0), this.cellOf(floats[at + 1] ?? 0), this.cellOf(z));
  }

  #link(slot: number): void {
    const { integers } = this.slots;
    const bucket = this.#bucketFor(slot);
    const next = this.heads[bucket] ?? NONE;
    integers[slot * INTEGERS + NEXT] = next;
    integers[slot * INTEGERS + PREVIOUS] = NONE;
    integers[slot * INTEGERS + BUCKET] = bucket;
    if (next !== NONE) integers[next * INTEGERS + PREVIOUS] = slot;
    this.heads[bucket] = slot;
  }

  #unlink(slot: number): void {
    const { integers } = this.slots;
    const next = integers[slot * INTEGERS + NEXT] ?? NONE;
    const previous = integers[slot * INTEGERS + PREVIOUS] ?? NONE;
    if (next !== NONE) integers[next * INTEGERS + PREVIOUS] = previous;
    if (previous === NONE) this.heads[integers[slot * INTEGERS + BUCKET] ?? 0] = next;
    else integers[previous * INTEGERS + NEXT] = next;
  }
}
