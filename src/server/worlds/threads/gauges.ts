const FIELDS = { beats: 0, busyHandle: 1, unreadKilobytes: 2, actors: 3 } as const;
const FIELD_COUNT = Object.keys(FIELDS).length;

type Field = keyof typeof FIELDS;

/** One worker's counters, in memory that all threads share, so they can be read even while the worker is stuck. */
export class Gauges {
  readonly #values: Int32Array;

  constructor(
    buffer: SharedArrayBuffer,
    private readonly slot: number,
  ) {
    this.#values = new Int32Array(buffer);
  }

  static allocate(slots: number): SharedArrayBuffer {
    return new SharedArrayBuffer(slots * FIELD_COUNT * Int32Array.BYTES_PER_ELEMENT);
  }

  get(field: Field): number {
    return Atomics.load(this.#values, this.#indexOf(field));
  }

  set(field: Field, value: number): void {
    Atomics.store(this.#values, this.#indexOf(field), value);
  }

  add(field: Field, amount: number): void {
    Atomics.add(this.#values, this.#indexOf(field), amount);
  }

  /** Over every worker. */
  total(field: Field): number {
    let sum = 0;
    for (let index = FIELDS[field]; index < this.#values.length; index += FIELD_COUNT)
      sum += Atomics.load(this.#values, index);
    return sum;
  }

  clear(): void {
    this.#values.fill(0, this.slot * FIELD_COUNT, (this.slot + 1) * FIELD_COUNT);
  }

  #indexOf(field: Field): number {
    return this.slot * FIELD_COUNT + FIELDS[field];
  }
}
