import { DefinitionCatalog, type DefinitionSet } from './definition-catalog.js';
import type { TypedEntry } from './markers.js';
import { NameIndex, type Declaration } from './name-index.js';
import { NameMap } from './name-map.js';
import type { Owner } from './owner.js';
import { TypeRegistry, type EntryType, type TypeLookup, type TypesByKind } from './type-registry.js';

/** What is known from outside definition files. */
export interface Discovered {
  readonly declarations: readonly Declaration[];
  readonly redirects: readonly (readonly [from: string, to: string])[];
  readonly dependencies: readonly (readonly [feature: string, dependencies: readonly string[]])[];
}

type Derivation<Value> = (content: WorldContent, key: string) => Value;

const NO_OWNERS: readonly string[] = [];

function listOfOne(_content: WorldContent, owner: string): readonly string[] {
  return [owner];
}

function noSpellings(): NameMap<string> {
  return new NameMap();
}

/** The definitions and types that all the worlds of one thread share. */
export class WorldContent {
  readonly #catalog = new DefinitionCatalog();
  readonly #types = new TypeRegistry<Record<string, EntryType>>();
  readonly #derived = new Map<Derivation<unknown>, Map<string, unknown>>();
  readonly #codeHashes = new Map<Owner, string | undefined>();
  #given: Discovered = { declarations: [], redirects: [], dependencies: [] };
  #discovered = new NameIndex();
  #redirects = new NameMap<string>();
  #dependencies = new NameMap<readonly string[]>();
  #revision = 0;

  /** Rises with every change. */
  get revision(): number {
    return this.#revision;
  }

  get catalog(): Pick<DefinitionCatalog, 'find' | 'list' | 'setOf' | 'sets'> {
    return this.#catalog;
  }

  get types(): TypeLookup {
    return this.#types;
  }

  get discovered(): Discovered {
    return this.#given;
  }

  setDiscovered(discovered: Discovered): void {
    const { declarations, redirects, dependencies } = discovered;
    this.#given = discovered;
    this.#discovered = new NameIndex(declarations);
    this.#redirects = new NameMap(redirects);
    this.#dependencies = new NameMap(dependencies);
    this.#forgetDerived();
  }

  setDefinitions(owner: Owner, set: DefinitionSet | undefined): void {
    if (set) this.#catalog.put(set);
    else this.#catalog.remove(owner);
    this.#forgetDerived();
  }

  /** A feature's types replace those that it had. */
  setTypes(owner: Owner, types: TypesByKind<Record<string, EntryType>>, codeHash?: string): void {
    this.#codeHashes.set(owner, codeHash);
    if (owner !== null) this.#types.removeOwner(owner);
    this.#types.add(owner, types);
    this.#forgetDerived();
  }

  codeHashOf(owner: Owner): string | undefined {
    return this.#codeHashes.get(owner);
  }

  findType<Type extends EntryType>(kind: string, name: string): Type | undefined {
    return this.#types.find(kind, name)?.type as Type | undefined;
  }

  /** The feature that defines something, as a list for a record to keep. The list is shared. */
  ownersOf(section: string, name: string): readonly string[] {
    const owner = this.#catalog.find(section, name)?.owner;
    return owner ? this.derive(listOfOne, owner) : NO_OWNERS;
  }

  dependenciesOf(feature: string): readonly string[] {
    return this.#dependencies.get(feature) ?? [];
  }

  redirect(name: string): string {
    return this.#redirects.get(name) ?? name;
  }

  /** The declared spelling of a name, wherever it was declared. */
  declaredName(section: string, name: string): string | undefined {
    // Only names that were found are kept, so users cannot fill it.
    const known = this.derive(noSpellings, section);
    const remembered = known.get(name);
    if (remembered !== undefined) return remembered;
    const found = this.findDeclarations(section, name);
    const declared = (found.find(({ implied }) => !implied) ?? found[0])?.name;
    if (declared !== undefined) known.set(declared, declared);
    return declared;
  }

  findDeclarations(section: string, name: string): Declaration[] {
    return [...this.#discovered.find(section, name), ...this.#catalog.names.find(section, name)];
  }

  *declarationsOf(section: string): Generator<Declaration> {
    yield* this.#discovered.declarationsOf(section);
    yield* this.#catalog.names.declarationsOf(section);
  }

  /** Remembers what `derivation` makes of a key until the content changes. Keys must not come straight from users. */
  derive<Value>(derivation: Derivation<Value>, key: string): Value {
    let values = this.#derived.get(derivation);
    if (!values) this.#derived.set(derivation, (values = new Map<string, unknown>()));
    let value = values.get(key);
    if (value === undefined) values.set(key, (value = derivation(this, key)));
    return value as Value;
  }

  #forgetDerived(): void {
    this.#derived.clear();
    this.#revision += 1;
  }
}

export interface BoundEntry<Type> {
  readonly type: Type;
  readonly params: Readonly<Record<string, unknown>>;
}

/** Joins a linked entry to its type. That is missing only if its code failed to load on this thread. */
export function bindEntry<Type extends EntryType>(
  content: WorldContent,
  kind: string,
  { type: name, ...params }: TypedEntry,
): BoundEntry<Type> {
  const type = content.findType<Type>(kind, name);
  if (!type) throw new Error(`The code that adds ${name} to the ${kind} is not loaded.`);
  return { type, params };
}
