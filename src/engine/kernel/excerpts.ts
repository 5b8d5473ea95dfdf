/**
 * The share of a large record that changes most often, stored as a small record of its own when nothing else
 * has changed. It is deleted whenever the large one is written, so one that is stored is always the newer.
 */
export class Excerpts<Excerpt> {
  readonly #changed = new Set<string>();
  readonly #stored: Set<string>;

  /** `rewritten` holds the ids of the large records that have changed. Without it, nothing is stored. */
  constructor(
    private readonly make: (id: string) => Excerpt | undefined,
    stored: Iterable<string>,
    private readonly rewritten: ReadonlySet<string> | undefined,
  ) {
    this.#stored = new Set(stored);
  }

  touch(id: string): void {
    if (this.rewritten) this.#changed.add(id);
  }

  /** Must come just before the large records' changes are taken. With no excerpt, `give` is to delete one. */
  takeChanges(give: (id: string, excerpt?: Excerpt) => void): void {
    for (const id of this.rewritten ?? []) {
      this.#changed.delete(id);
      if (this.#stored.delete(id)) give(id);
    }
    for (const id of this.#changed) {
      const excerpt = this.make(id);
      if (!excerpt) continue;
      this.#stored.add(id);
      give(id, excerpt);
    }
    this.#changed.clear();
  }
}
