/** What a grid stores. It is all in typed arrays, since a search spends most of its time waiting for memory. */

export const NONE = -1;

// A slot is one cache line: its centre and half size as six floats, then two integers.
export const FLOATS = 8;
const INTEGERS = 16;
const LAST_FLOAT = 11;
const PREVIOUS = 12;
const BUCKET = 13;

const FIRST_CAPACITY = 16;
const BUCKETS_PER_SLOT = 2;
const CHAINS_IN_A_BATCH = 32;
const SLOTS_IN_A_BATCH = 64;

export class Slots {
  /** Two views of one buffer. */
  floats = new Float64Array(FIRST_CAPACITY * FLOATS);
  integers = new Int32Array(this.floats.buffer);
  // What follows is kept apart, so that a search fetches no more of a slot than its bounds.
  /** The next slot in each one's chain. */
  nexts = new Int32Array(FIRST_CAPACITY);
  /** The last search that saw each, since a search may come to one twice. */
  seenIn = new Int32Array(FIRST_CAPACITY);
  /** Three floats each. */
  velocities = new Float64Array(FIRST_CAPACITY * 3);

  makeRoomFor(slot: number): void {
    if (slot < this.nexts.length) return;
    this.floats = new Float64Array(doubled(this.floats.buffer));
    this.integers = new Int32Array(this.floats.buffer);
    this.nexts = new Int32Array(doubled(this.nexts.buffer));
    this.seenIn = new Int32Array(doubled(this.seenIn.buffer));
    this.velocities = new Float64Array(doubled(this.velocities.buffer));
  }

  /** A number from each end of a slot's bounds, which may lie on two cache lines. */
  peek(slot: number): number {
    return ((this.integers[slot * INTEGERS] ?? 0) ^ (this.integers[slot * INTEGERS + LAST_FLOAT] ?? 0)) & 1;
  }
}

function doubled(buffer: ArrayBuffer): ArrayBuffer {
  const bytes = new Uint8Array(2 * buffer.byteLength);
  bytes.set(new Uint8Array(buffer));
  return bytes.buffer;
}

/**
 * The chains of a batch of cells. Visited one by one, each slot would be a wait for memory of its own; listed
 * first, with no branch between the reads, the processor fetches them all at once.
 */
export class Chains {
  readonly #queue = new Int32Array(CHAINS_IN_A_BATCH + SLOTS_IN_A_BATCH);
  #count = 0;
  #cells = 0;
  /** It means nothing, but keeps the compiler from skipping a read that is made only to fetch it. */
  fetched = 0;

  constructor(
    private readonly slots: Slots,
    private readonly visit: (slot: number) => void,
  ) {}

  add(head: number): void {
    this.#queue[this.#count] = head;
    this.#count += oneUnlessNone(head);
    this.#cells += 1;
    if (this.#cells === CHAINS_IN_A_BATCH) this.drain();
  }

  drain(): void {
    const { slots } = this;
    const { nexts } = slots;
    const queue = this.#queue;
    let count = this.#count;
    this.#count = this.#cells = 0;
    while (count > 0) {
      let listed = 0;
      for (; listed < count && listed < SLOTS_IN_A_BATCH; listed += 1) {
        const slot = queue[listed] ?? 0;
        const next = nexts[slot] ?? NONE;
        this.fetched = slots.peek(slot);
        queue[count] = next;
        count += oneUnlessNone(next);
      }
      for (let index = 0; index < listed; index += 1) this.visit(queue[index] ?? 0);
      if (listed < count) queue.copyWithin(0, listed, count);
      count -= listed;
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
    const { integers, nexts } = this.slots;
    const bucket = this.#bucketFor(slot);
    const next = this.heads[bucket] ?? NONE;
    nexts[slot] = next;
    integers[slot * INTEGERS + PREVIOUS] = NONE;
    integers[slot * INTEGERS + BUCKET] = bucket;
    if (next !== NONE) integers[next * INTEGERS + PREVIOUS] = slot;
    this.heads[bucket] = slot;
  }

  #unlink(slot: number): void {
    const { integers, nexts } = this.slots;
    const next = nexts[slot] ?? NONE;
    const previous = integers[slot * INTEGERS + PREVIOUS] ?? NONE;
    if (next !== NONE) integers[next * INTEGERS + PREVIOUS] = previous;
    if (previous === NONE) this.heads[integers[slot * INTEGERS + BUCKET] ?? 0] = next;
    else nexts[previous] = next;
  }
}
