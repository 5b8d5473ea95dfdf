import type * as z from 'zod';
import type { Finding } from './findings.js';
import type { DeclaredName } from './name-index.js';
import type { Owner } from './owner.js';

export interface CheckContext {
  readonly name: string;
  readonly owner: Owner;
  /** Base content's linked definitions of a list section. */
  listBase(this: void, section: string): readonly unknown[];
  /** The linked definitions of a section so far, whoever owns them. */
  list(section: string): readonly unknown[];
  /** Works something out once for all the definitions that are being checked together. */
  once<Value>(compute: (context: CheckContext) => Value): Value;
  /** A linked definition of a map section. Undefined when that one has errors of its own. */
  find(section: string, name: string): unknown;
}

/** One top-level key of a definition file. */
export interface DefinitionSection<Definition = unknown> {
  readonly name: string;
  readonly description: string;
  /** A map's keys are names, unique across the project, that `reference(section)` can point to. */
  readonly shape: 'map' | 'list';
  /** Of one definition. */
  readonly schema: z.ZodType<Definition>;
  /** Allowed only in `Content/<Feature>.gameplay.*`. */
  readonly onlyInFeatureData?: boolean;
  /** What a list's item is listed as. By default its owner and position, as in `Winter[0]`. */
  nameOf?(definition: Definition): string;
  /** Names that it brings with it, such as tags. Its own references are still as they were written. */
  declares?(definition: Definition, name: string): DeclaredName[];
  /** Runs once the definition is fully linked. Paths start at the definition. */
  check?(definition: Definition, context: CheckContext): Finding[];
}
