import { bySerial, type WorldRecord } from './records.js';

/** Records grouped by a key. They come out oldest first, so the order in which they went in never shows. */
export class SetIndex<Key, Item extends WorldRecord> {
  readonly #groups = new Map<Key, Set<Item>>();

  add(key: Key, item: Item): void {
    const group = this.#groups.get(key);
    if (group) group.add(item);
    else this.#groups.set(key, new Set<Item>().add(item));
  }

  delete(key: Key, item: Item): void {
    const group = this.#groups.get(key);
    if (group?.delete(item) && group.size === 0) this.#groups.delete(key);
  }

  has(key: Key): boolean {
    return this.#groups.size > 0 && this.#groups.has(key);
  }

  keys(): Key[] {
    return [...this.#groups.keys()];
  }

  /** A copy, so the caller may change the index as it goes. */
  get(key: Key): Item[] {
    const group = this.#groups.get(key);
    return group ? [...group].sort(bySerial) : [];
  }

  getAll(keys: readonly Key[]): Item[] {
    const items: Item[] = [];
    for (const key of keys) for (const item of this.#groups.get(key) ?? []) items.push(item);
    return items.sort(bySerial);
  }
}
