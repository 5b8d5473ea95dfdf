import { errorOf, quote, type Problem } from './findings.js';
import type { NameIndex } from './name-index.js';
import { didYouMean } from './names.js';
import { isSameOwner, type Owner } from './owner.js';
import { succeed, type Refused, type Result } from './result.js';
import type { EntryType, TypeLookup } from './type-registry.js';

/** Who is asking for names and types, and what they are allowed. */
export interface Viewpoint {
  readonly owner: Owner;
  readonly types: TypeLookup;
  /** Directly or not. */
  dependsOn(feature: string): boolean;
  /** The name that replaces `name`, or `name` itself. */
  redirect(section: string, name: string): string;
  /** Whether code that it may use is still to be loaded. */
  awaitsCode(): boolean;
  isDisallowed(kind: string, type: string): boolean;
}

// A suggestion scans every name, so a file with thousands of mistakes gets them only for the first.
const MOST_SUGGESTIONS = 50;

/** Enforces that a feature uses only base content, its own and its dependencies'. */
export class Resolver {
  #suggestionsLeft = MOST_SUGGESTIONS;

  constructor(
    private readonly viewpoint: Viewpoint,
    private readonly indexes: readonly NameIndex[],
  ) {}

  resolveName(section: string, written: string): Result<string, Problem> {
    const name = this.viewpoint.redirect(section, written);
    const declarations = this.indexes.flatMap((index) => index.find(section, name));
    const first = declarations.find(({ implied }) => !implied) ?? declarations[0];
    const subject = name === written ? quote(name) : `${quote(written)}, redirected to ${quote(name)},`;
    if (first === undefined) {
      const place =
        this.viewpoint.owner === null ? 'base content' : 'base content, this feature or its dependencies';
      const hint = this.#suggest(name, this.#visibleNames(section));
      return fail('unknown_reference', `${subject} is not among the ${section} of ${place}.${hint}`);
    }
    return declarations.some(({ owner }) => this.#sees(owner))
      ? succeed(first.name)
      : this.#refuseStranger(subject, first.owner);
  }

  resolveType(kind: string, name: string): Result<EntryType | 'deferred', Problem> {
    if (this.viewpoint.isDisallowed(kind, name)) {
      return fail('type_disallowed', `The policy disallows ${kind} of the type ${quote(name)}.`);
    }
    const found = this.viewpoint.types.find(kind, name);
    if (found?.owner === null) return succeed(found.type);
    // Even a type that is here now is deferred, since its feature may be loaded afresh before this one.
    if (this.viewpoint.awaitsCode()) return succeed('deferred');
    if (found === undefined) {
      const known = this.viewpoint.types.list(kind).filter(({ owner }) => this.#sees(owner));
      const hint = this.#suggest(
        name,
        known.map(({ type }) => type.name),
      );
      return fail('unknown_type', `${quote(name)} is not a known type of ${kind}.${hint}`);
    }
    return this.#sees(found.owner)
      ? succeed(found.type)
      : this.#refuseStranger(`The type ${quote(name)}`, found.owner);
  }

  #sees(owner: Owner): boolean {
    return owner === null || isSameOwner(owner, this.viewpoint.owner) || this.viewpoint.dependsOn(owner);
  }

  *#visibleNames(section: string): Generator<string> {
    for (const index of this.indexes) {
      for (const { name, owner } of index.declarationsOf(section)) if (this.#sees(owner)) yield name;
    }
  }

  #suggest(name: string, known: Iterable<string>): string {
    this.#suggestionsLeft -= 1;
    return this.#suggestionsLeft < 0 ? '' : didYouMean(name, known);
  }

  #refuseStranger(subject: string, stranger: Owner): Refused<Problem> {
    const { owner } = this.viewpoint;
    const cure =
      owner === null
        ? 'Base content cannot refer to a feature: move it to base content.'
        : `Add { "Name": "${stranger}", "Enabled": true } to "Plugins" in ${owner}.uplugin.`;
    return fail('missing_dependency', `${subject} belongs to the feature ${stranger}. ${cure}`);
  }
}

function fail(code: string, message: string): Refused<Problem> {
  return { ok: false, error: errorOf(code, message) };
}
