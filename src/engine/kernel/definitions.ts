import { Emitter } from './emitter.js';
import { quote } from './findings.js';
import type { Header } from './header.js';
import { didYouMean, foldName } from './names.js';
import type { Owner } from './owner.js';
import { refuse, succeed, type Refused, type Result } from './result.js';
import type { WorldContent } from './world-content.js';

/** A definition that a record names, and the features that it came from when the record was made. */
export interface DefinitionUse {
  readonly section: string;
  readonly name: string;
  readonly owners: readonly string[];
}

/** Which definitions one world may use. */
export class Definitions {
  /** These features' definitions can no longer be used, and whatever was made from them must go. */
  readonly withdrawn = new Emitter<(owners: readonly string[]) => boolean>();
  readonly #auditors: (() => Iterable<DefinitionUse>)[] = [];
  #usable: ReadonlySet<string>;
  #isDiscreet = false;

  constructor(
    private readonly content: WorldContent,
    private readonly header: Header,
  ) {
    this.#usable = new Set(header.usableFeatures.map(foldName));
  }

  isUsable(owner: Owner): boolean {
    return owner === null || this.#usable.has(foldName(owner));
  }

  setUsable(features: readonly string[]): void {
    const before = this.#usable;
    this.#usable = new Set(features.map(foldName));
    this.header.usableFeatures = [...features];
    if ([...before].some((feature) => !this.#usable.has(feature))) {
      this.withdrawn.emit((owners) => owners.some((owner) => !this.isUsable(owner)));
    }
  }

  /** The declared name of a definition that a command names, if it may be used here. */
  use(section: string, name: string): Result<string> {
    const found = this.content.catalog.find(section, name);
    if (!found) return this.find(section, name);
    return this.isUsable(found.owner) ? succeed(found.name) : this.refuseInactive(found.name, found.owner);
  }

  /** For what another definition names, which can be gone if it came from an optional dependency. */
  canUse(section: string, name: string): boolean {
    const found = this.content.catalog.find(section, name);
    return found !== undefined && this.isUsable(found.owner);
  }

  /** Like `use`, for what need only be declared, such as a tag. */
  find(section: string, name: string): Result<string> {
    if (this.#isDiscreet) return this.#findUsable(section, name);
    const declared = this.content.declaredName(section, name);
    if (declared !== undefined) return succeed(declared);
    const known = Array.from(this.content.declarationsOf(section), (declaration) => declaration.name);
    return refuse(
      'unknown_reference',
      `${quote(name)} is not among the ${section} of base content or a registered feature.${didYouMean(name, known)}`,
    );
  }

  /** While `read` runs, `find` knows only what is usable here, so that no answer betrays a feature that is off. */
  discreetly<Value>(read: () => Value): Value {
    this.#isDiscreet = true;
    try {
      return read();
    } finally {
      this.#isDiscreet = false;
    }
  }

  refuseInactive(name: string, owner: Owner): Refused {
    const detail = `${quote(name)} belongs to the feature ${owner}, which is not active in this world. Activate it first.`;
    return refuse('feature_inactive', detail, { feature: owner });
  }

  /** `listUses` names every definition that a layer's records rely on. It is asked when a world is loaded. */
  addAuditor(listUses: () => Iterable<DefinitionUse>): void {
    this.#auditors.push(listUses);
  }

  /** The first use of a definition that is gone, other than those that `isExcused`. */
  findMissing(isExcused: (use: DefinitionUse) => boolean): DefinitionUse | undefined {
    const present = new Set<string>();
    for (const listUses of this.#auditors) {
      for (const use of listUses()) {
        const key = `${use.section} ${use.name}`;
        if (present.has(key) || this.content.declaredName(use.section, use.name) !== undefined)
          present.add(key);
        else if (!isExcused(use)) return use;
      }
    }
    return undefined;
  }

  /** The refusal does not repeat the name, which a redirect may have put in the place of the caller's. */
  #findUsable(section: string, name: string): Result<string> {
    const declared = this.content.declaredName(section, name);
    const isUsable = ({ owner }: { readonly owner: Owner }): boolean => this.isUsable(owner);
    if (declared !== undefined && this.content.findDeclarations(section, name).some(isUsable))
      return succeed(declared);
    const known = [...this.content.declarationsOf(section)].filter(isUsable).map((each) => each.name);
    return refuse(
      'unknown_reference',
      `That is not among the ${section} of this world.${didYouMean(name, known)}`,
    );
  }
}
