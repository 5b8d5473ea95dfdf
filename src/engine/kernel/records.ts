import * as z from 'zod';
import { Excerpts } from './excerpts.js';
import { parseValue, type Issue } from './issues.js';
import type { ValuePath } from './schemas.js';

/** Every record has these. The serial keeps records in the order of their making, across a reload. */
export const recordSchema = z.strictObject({ id: z.string().min(1).max(512), serial: z.int().min(0) });

export type WorldRecord = z.output<typeof recordSchema>;

export type RecordsByKind = Readonly<Record<string, readonly WorldRecord[]>>;

export interface RecordChange {
  readonly kind: string;
  readonly id: string;
  /** Absent when it was deleted. */
  readonly record: WorldRecord | undefined;
}

/** Thrown while a world is being built from records that cannot be right. */
export class InvalidRecords extends Error {
  constructor(readonly issues: readonly Issue[]) {
    super(issues[0]?.message);
  }
}

export function bySerial(first: WorldRecord, second: WorldRecord): number {
  return first.serial - second.serial;
}

/** What a collection holds: a record itself, or an object that stands for one. */
interface Storable extends WorldRecord {
  toRecord?(): WorldRecord;
}

function recordOf(item: Storable): WorldRecord {
  return item.toRecord?.() ?? item;
}

/** Records of one kind, oldest first. Whoever changes one must `touch` it, or the change is not stored. */
export class Collection<Item extends WorldRecord> {
  readonly #items = new Map<string, Item>();

  constructor(
    saved: readonly Item[],
    private readonly changed: Set<string> | undefined,
  ) {
    for (const item of saved.toSorted(bySerial)) this.#items.set(item.id, item);
  }

  get size(): number {
    return this.#items.size;
  }

  has(id: string): boolean {
    return this.#items.has(id);
  }

  get(id: string): Item | undefined {
    return this.#items.get(id);
  }

  ids(): IterableIterator<string> {
    return this.#items.keys();
  }

  values(): IterableIterator<Item> {
    return this.#items.values();
  }

  add(item: Item): Item {
    this.#items.set(item.id, item);
    this.touch(item);
    return item;
  }

  touch(item: Item): void {
    this.changed?.add(item.id);
  }

  delete(item: Item): void {
    this.#items.delete(item.id);
    this.touch(item);
  }
}

export interface RecordOptions {
  readonly saved: RecordsByKind;
  /** Whether the saved records come from outside, and must be checked. */
  readonly areForeign: boolean;
  readonly tracksChanges: boolean;
}

/** All of a world's state but its header, as plain data. */
export class Records {
  readonly #kinds = new Map<string, { collection: Collection<Storable>; changed: Set<string> }>();
  readonly #excerpts = new Map<string, Excerpts<WorldRecord>>();
  readonly #unclaimed: Map<string, readonly WorldRecord[]>;
  readonly #areForeign: boolean;
  readonly #tracksChanges: boolean;

  constructor({ saved, areForeign, tracksChanges }: RecordOptions) {
    this.#unclaimed = new Map(Object.entries(saved));
    this.#areForeign = areForeign;
    this.#tracksChanges = tracksChanges;
  }

  get unclaimedKinds(): string[] {
    return [...this.#unclaimed.keys()];
  }

  /** Each layer claims its kinds as it is built, and gets what was saved of them. */
  claim<Item extends WorldRecord>(kind: string, schema: z.ZodType<Item>): Collection<Item> {
    return this.claimAs(kind, schema, (record) => record);
  }

  /** For a layer that works on objects of its own, which `revive` makes of the saved records. */
  claimAs<Saved, Item extends Storable>(
    kind: string,
    schema: z.ZodType<Saved>,
    revive: (saved: Saved) => Item,
  ): Collection<Item> {
    const saved = this.#takeSaved(kind, schema).map(revive);
    const changed = new Set(this.#areForeign && this.#tracksChanges ? saved.map(({ id }) => id) : []);
    const collection = new Collection(saved, this.#tracksChanges ? changed : undefined);
    if (collection.size < saved.length)
      throw new InvalidRecords([{ path: [kind], message: 'Two records share an id.' }]);
    this.#kinds.set(kind, { collection, changed });
    return collection;
  }

  /**
   * For the share of the records of `ofKind` that changes most often. `restore` lays a saved excerpt over its
   * record, and says whether it fits.
   */
  claimExcerpts<Excerpt extends WorldRecord>(
    kind: string,
    ofKind: string,
    schema: z.ZodType<Excerpt>,
    { make, restore }: { make: (id: string) => Excerpt | undefined; restore: (saved: Excerpt) => boolean },
  ): Pick<Excerpts<Excerpt>, 'touch'> {
    const saved = this.#takeSaved(kind, schema);
    for (const [index, excerpt] of saved.entries()) {
      if (!restore(excerpt))
        throw new InvalidRecords([{ path: [kind, index], message: `It fits none of the ${ofKind}.` }]);
    }
    const stored = this.#areForeign ? [] : saved.map(({ id }) => id);
    const rewritten = this.#tracksChanges ? this.#kinds.get(ofKind)?.changed : undefined;
    const excerpts = new Excerpts<WorldRecord>(make, stored, rewritten);
    this.#excerpts.set(kind, excerpts);
    return excerpts;
  }

  /** Saved data, as its schema's type. */
  check<Value>(schema: z.ZodType<Value>, saved: unknown, path: ValuePath): Value {
    if (!this.#areForeign) return saved as Value;
    const parsed = parseValue(schema, saved);
    if (parsed.ok) return parsed.value;
    throw new InvalidRecords(parsed.error.map((issue) => ({ ...issue, path: [...path, ...issue.path] })));
  }

  all(): RecordsByKind {
    return Object.fromEntries(
      Array.from(this.#kinds, ([kind, { collection }]) => [kind, Array.from(collection.values(), recordOf)]),
    );
  }

  /** What has changed since this was last called. The records share data with the world: write them out at once. */
  takeChanges(): RecordChange[] {
    const changes: RecordChange[] = [];
    for (const [kind, excerpts] of this.#excerpts)
      excerpts.takeChanges((id, record) => changes.push({ kind, id, record }));
    for (const [kind, { collection, changed }] of this.#kinds) {
      for (const id of changed) {
        const item = collection.get(id);
        changes.push({ kind, id, record: item && recordOf(item) });
      }
      changed.clear();
    }
    return changes;
  }

  #takeSaved<Saved>(kind: string, schema: z.ZodType<Saved>): Saved[] {
    const saved = this.#unclaimed.get(kind) ?? [];
    this.#unclaimed.delete(kind);
    return saved.map((record, index) => this.check(schema, record, [kind, index]));
  }
}
