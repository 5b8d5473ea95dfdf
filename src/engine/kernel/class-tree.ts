import type { CheckContext } from './definition-section.js';
import { errorOf, quote, type Finding } from './findings.js';
import type { Declaration } from './name-index.js';
import { NameMap } from './name-map.js';
import type { WorldContent } from './world-content.js';

const DEEPEST_LINEAGE = 64;

export interface ClassDefinition {
  readonly extends: string;
}

export interface Lineage<Definition> {
  /** The class itself, then each ancestor up to the root. */
  readonly names: readonly string[];
  /** Of the classes that are not built in, the root's side first, so that later ones override. */
  readonly definitions: readonly (Definition & { readonly name: string })[];
  /** The features that define any of them. */
  readonly owners: readonly string[];
}

/** A section whose definitions extend each other, below some built-in classes. */
export class ClassTree<Definition extends ClassDefinition> {
  readonly #parents: NameMap<string | null>;

  /** `builtIns` gives each built-in class's parent. */
  constructor(
    readonly section: string,
    builtIns: Readonly<Record<string, string | null>>,
  ) {
    this.#parents = new NameMap(Object.entries(builtIns));
  }

  get declarations(): Declaration[] {
    return this.#parents.names().map((name) => ({ section: this.section, name, owner: null, implied: true }));
  }

  /** A class whose definition is gone has no ancestors. */
  lineage(content: WorldContent, name: string): Lineage<Definition> {
    return content.derive(this.#derive, name);
  }

  /** The same, while definitions are being checked. */
  draftLineage(context: Pick<CheckContext, 'find'>, name: string): Lineage<Definition> {
    return this.#walk(name, (each) => context.find(this.section, each) as Definition | undefined);
  }

  check(context: CheckContext): Finding[] {
    const { name } = context;
    if (this.#parents.has(name))
      return [
        {
          ...errorOf('duplicate_name', `${quote(name)} is a built-in class. Extend it under another name.`),
          path: [],
        },
      ];
    const { names } = this.draftLineage(context, name);
    if (names.length <= DEEPEST_LINEAGE) return [];
    const loopEnd = names.indexOf(name, 1);
    const message =
      loopEnd > 0
        ? `The class extends itself: ${names.slice(0, loopEnd + 1).join(' > ')}.`
        : `The class has more than ${DEEPEST_LINEAGE} ancestors, or one that extends itself.`;
    return [{ ...errorOf('class_cycle', message), path: ['extends'] }];
  }

  readonly #derive = (content: WorldContent, name: string): Lineage<Definition> => {
    const { catalog } = content;
    // A record keeps the spelling of its day, and today's may differ in letter case.
    const declared = catalog.find(this.section, name)?.name ?? name;
    const lineage = this.#walk(
      declared,
      (each) => catalog.find(this.section, each)?.definition as Definition | undefined,
    );
    const owners = lineage.names.flatMap((each) => catalog.find(this.section, each)?.owner ?? []);
    return { ...lineage, owners: [...new Set(owners)] };
  };

  #walk(start: string, find: (name: string) => Definition | undefined): Lineage<Definition> {
    const names: string[] = [];
    const definitions: (Definition & { name: string })[] = [];
    for (let name: string | null | undefined = start; name && names.length <= DEEPEST_LINEAGE;) {
      names.push(name);
      const definition: Definition | undefined = this.#parents.has(name) ? undefined : find(name);
      if (definition) definitions.unshift({ ...definition, name });
      name = definition ? definition.extends : this.#parents.get(name);
    }
    return { names, definitions, owners: [] };
  }
}
