import type * as z from 'zod';
import type { CheckContext } from './definition-section.js';
import type { Finding } from './findings.js';
import { NameMap } from './name-map.js';
import { isSameOwner, type Owner } from './owner.js';

/** What the `type` of a typed entry names. Each kind adds its own functions. */
export interface EntryType<Fields = unknown> {
  readonly name: string;
  readonly description?: string;
  /** Of the entry's fields, without `type`. */
  readonly schema: z.ZodType<Fields>;
  /** Runs once the entry's definition is fully linked. Paths start at the entry. */
  check?(fields: Fields, context: CheckContext): Finding[];
}

export interface OwnedType<Type = EntryType> {
  readonly type: Type;
  readonly owner: Owner;
}

export type TypesByKind<Kinds> = { readonly [Kind in keyof Kinds]: readonly Kinds[Kind][] };

export interface TypeLookup {
  find(kind: string, name: string): OwnedType | undefined;
  list(kind: string): OwnedType[];
}

/** Types by kind and name. A name is unique within its kind, so linked data needs only the name. */
export class TypeRegistry<Kinds extends Record<string, EntryType>> {
  readonly #kinds = new Map<string, NameMap<OwnedType>>();

  /** Adds all of them, or none and returns one whose name is taken. */
  add(owner: Owner, types: TypesByKind<Kinds>): OwnedType | undefined {
    const kinds = Object.entries<readonly EntryType[]>(types);
    const taken = kinds
      .flatMap(([kind, list]) => list.map((type) => this.#kinds.get(kind)?.get(type.name)))
      .find((existing) => existing !== undefined);
    if (taken !== undefined) return taken;
    for (const [kind, list] of kinds) {
      const named = this.#kinds.get(kind) ?? new NameMap<OwnedType>();
      this.#kinds.set(kind, named);
      for (const type of list) named.set(type.name, { type, owner });
    }
    return undefined;
  }

  removeOwner(feature: string): void {
    for (const named of this.#kinds.values()) {
      for (const [name, { owner }] of named) if (isSameOwner(owner, feature)) named.delete(name);
    }
  }

  find<Kind extends keyof Kinds & string>(kind: Kind, name: string): OwnedType<Kinds[Kind]> | undefined {
    return this.#kinds.get(kind)?.get(name) as OwnedType<Kinds[Kind]> | undefined;
  }

  list(kind: string): OwnedType[] {
    return this.#kinds.get(kind)?.values() ?? [];
  }
}
