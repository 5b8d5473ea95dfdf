import { NameMap } from './name-map.js';
import type { Owner } from './owner.js';

export interface DeclaredName {
  readonly section: string;
  readonly name: string;
  readonly comment?: string;
  /** Nobody wrote it: it follows from another name, or is built in. */
  readonly implied?: boolean;
  readonly file?: string;
}

export interface Declaration extends DeclaredName {
  readonly owner: Owner;
}

/** Which names exist, and who declared each. A name may have many declarations. */
export class NameIndex {
  readonly #sections = new Map<string, NameMap<Map<Owner, Declaration[]>>>();

  constructor(declarations: Iterable<Declaration> = []) {
    for (const declaration of declarations) this.add(declaration);
  }

  add(declaration: Declaration): void {
    const { section, name, owner } = declaration;
    const names = this.#sections.get(section) ?? new NameMap<Map<Owner, Declaration[]>>();
    this.#sections.set(section, names);
    const owners = names.get(name) ?? new Map<Owner, Declaration[]>();
    if (owners.size === 0) names.set(name, owners);
    const earlier = owners.get(owner);
    if (earlier === undefined) owners.set(owner, [declaration]);
    else if (!declaration.implied) earlier.push(declaration);
  }

  /** Drops all that this declaration's owner said of its name. */
  remove({ section, name, owner }: Declaration): void {
    const names = this.#sections.get(section);
    const owners = names?.get(name);
    owners?.delete(owner);
    if (owners?.size === 0) names?.delete(name);
  }

  /** Oldest first. */
  find(section: string, name: string): Declaration[] {
    return [...(this.#sections.get(section)?.get(name)?.values() ?? [])].flat();
  }

  all(): Declaration[] {
    return [...this.#sections.keys()].flatMap((section) => [...this.declarationsOf(section)]);
  }

  *declarationsOf(section: string): Generator<Declaration> {
    for (const [, owners] of this.#sections.get(section) ?? []) {
      for (const declarations of owners.values()) yield* declarations;
    }
  }
}
