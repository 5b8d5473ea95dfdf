import type { Observer, PolicyHook } from '../../engine/features/hooks.js';
import { errorOf, quote, type Problem } from '../../engine/kernel/findings.js';
import { NameMap } from '../../engine/kernel/name-map.js';
import { foldName } from '../../engine/kernel/names.js';
import type { Owner } from '../../engine/kernel/owner.js';
import { TypeRegistry } from '../../engine/kernel/type-registry.js';
import type { CodeAdditions } from '../../engine/world/project-registry.js';
import { STOCK_TYPES, type TypeKinds } from '../../engine/world/stock.js';

/** One import of an owner's code. Each import gives a new object. */
export interface CodeFile {
  readonly path: string;
}

/** The stock types, and all that the project's code and loaded features' code have added. */
export class LoadedCode {
  readonly types = new TypeRegistry<TypeKinds>();
  readonly #features = new NameMap<CodeAdditions>();
  readonly #files = new Map<Owner, CodeFile>();
  #project: CodeAdditions | undefined;
  #observers: readonly Observer[] | undefined;

  constructor() {
    this.types.add(null, STOCK_TYPES);
  }

  get policyHook(): PolicyHook | undefined {
    return this.#project?.policyHook;
  }

  get observers(): readonly Observer[] {
    this.#observers ??= [this.#project, ...this.#features.values()].flatMap((code) => code?.observers ?? []);
    return this.#observers;
  }

  fileOf(owner: Owner): CodeFile | undefined {
    return this.#files.get(owner && foldName(owner));
  }

  /** Adds everything, or nothing and says why. */
  add(owner: Owner, path: string, additions: CodeAdditions): Problem | undefined {
    const taken = this.types.add(owner, additions.types);
    if (taken !== undefined) {
      const holder =
        taken.owner === null ? 'is stock or comes from the project' : `comes from the feature ${taken.owner}`;
      return errorOf('duplicate_type', `There is already a type ${quote(taken.type.name)}, which ${holder}.`);
    }
    this.#files.set(owner && foldName(owner), { path });
    if (owner === null) this.#project = additions;
    else this.#features.set(owner, additions);
    this.#observers = undefined;
    return undefined;
  }

  remove(feature: string): void {
    if (!this.#features.delete(feature)) return;
    this.types.removeOwner(feature);
    this.#files.delete(foldName(feature));
    this.#observers = undefined;
  }
}
