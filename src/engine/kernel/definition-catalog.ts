import { NameIndex, type Declaration } from './name-index.js';
import { NameMap } from './name-map.js';
import { compareNames, foldName } from './names.js';
import type { Owner } from './owner.js';

export interface LinkedDefinition {
  readonly name: string;
  readonly owner: Owner;
  readonly file: string;
  /** Plain data. */
  readonly definition: unknown;
}

/** All that one owner's files define. It can be posted to another thread. */
export interface DefinitionSet {
  readonly owner: Owner;
  readonly sections: ReadonlyMap<string, readonly LinkedDefinition[]>;
  readonly declarations: readonly Declaration[];
}

/** The definitions of base content and of every registered feature. */
export class DefinitionCatalog {
  readonly names = new NameIndex();
  readonly #sets = new Map<Owner, DefinitionSet>();
  readonly #byName = new Map<string, NameMap<LinkedDefinition>>();

  /** Replaces what the set's owner had. */
  put(set: DefinitionSet): void {
    this.remove(set.owner);
    this.#sets.set(keyOf(set.owner), set);
    for (const declaration of set.declarations) this.names.add(declaration);
    for (const [section, definitions] of set.sections) {
      const named = this.#byName.get(section) ?? new NameMap<LinkedDefinition>();
      this.#byName.set(section, named);
      for (const definition of definitions) named.set(definition.name, definition);
    }
  }

  remove(owner: Owner): void {
    const set = this.#sets.get(keyOf(owner));
    this.#sets.delete(keyOf(owner));
    for (const declaration of set?.declarations ?? []) this.names.remove(declaration);
    for (const [section, definitions] of set?.sections ?? []) {
      for (const { name } of definitions) this.#byName.get(section)?.delete(name);
    }
  }

  setOf(owner: Owner): DefinitionSet | undefined {
    return this.#sets.get(keyOf(owner));
  }

  sets(): DefinitionSet[] {
    return [...this.#sets.values()];
  }

  /** For map sections, whose names have one owner each. */
  find(section: string, name: string): LinkedDefinition | undefined {
    return this.#byName.get(section)?.get(name);
  }

  /** Sorted by name. Of list items that share a name, the oldest stands for all. */
  list(section: string): LinkedDefinition[] {
    const all = [...this.#sets.values()].flatMap((set) => set.sections.get(section) ?? []);
    return new NameMap(all.reverse().map((definition) => [definition.name, definition]))
      .values()
      .sort((first, second) => compareNames(first.name, second.name));
  }
}

function keyOf(owner: Owner): Owner {
  return owner === null ? null : foldName(owner);
}
