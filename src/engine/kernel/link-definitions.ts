import type { DefinitionCatalog, DefinitionSet, LinkedDefinition } from './definition-catalog.js';
import type { CheckContext } from './definition-section.js';
import { errorOf, isError, quote, type FileFinding, type Finding } from './findings.js';
import { link, type LinkScope, type PendingCheck, type TableResult } from './linker.js';
import { NameIndex, type Declaration } from './name-index.js';
import { foldName } from './names.js';
import { isSameOwner } from './owner.js';
import type { ParsedDefinition } from './parse-definitions.js';
import { Resolver, type Viewpoint } from './resolver.js';
import { succeed } from './result.js';
import type { ValuePath } from './schemas.js';
import type { TableFormat } from './table.js';

export interface LinkSurroundings extends Viewpoint {
  readonly catalog: DefinitionCatalog;
  /** Names from outside definition files, which everyone sees. */
  readonly discovered: NameIndex;
  readTable(namedIn: string, path: string, format: TableFormat): TableResult;
}

export interface LinkedDefinitions {
  readonly set: DefinitionSet;
  readonly findings: readonly FileFinding[];
  /** They must be linked again once the code is loaded. */
  readonly hasDeferred: boolean;
}

interface Complete {
  readonly source: ParsedDefinition;
  readonly linked: LinkedDefinition;
  readonly checks: readonly PendingCheck[];
}

/** Links all of one owner's definitions. They may refer to each other in any order. */
export function linkDefinitions(
  definitions: readonly ParsedDefinition[],
  surroundings: LinkSurroundings,
): LinkedDefinitions {
  const { owner, catalog, discovered } = surroundings;
  const declarations = definitions.flatMap((definition) => declarationsOf(definition, surroundings));
  const resolver = new Resolver(surroundings, [discovered, catalog.names, new NameIndex(declarations)]);
  const findings = duplicatesIn(definitions, surroundings);
  const sections = new Map<string, LinkedDefinition[]>();
  const complete: Complete[] = [];
  let hasDeferred = false;

  for (const source of definitions) {
    const { section, key, file, parsed } = source;
    if (parsed === undefined) continue;
    const linked = link(parsed.value, [section.name, key], {
      resolveName: (target, name) => resolver.resolveName(target, name),
      resolveType: (kind, name) => resolver.resolveType(kind, name),
      readTable: (path, format) => surroundings.readTable(file, path, format),
    });
    for (const finding of linked.findings) findings.push({ ...finding, file });
    if (linked.findings.some(isError)) continue;
    const siblings = sections.get(section.name) ?? [];
    const name =
      typeof key === 'string'
        ? key
        : (section.nameOf?.(linked.value) ?? `${owner ?? ''}[${siblings.length}]`);
    const definition = { name, owner, file, definition: linked.value };
    siblings.push(definition);
    sections.set(section.name, siblings);
    if (linked.hasDeferred) hasDeferred = true;
    else complete.push({ source, linked: definition, checks: linked.checks });
  }
  return {
    set: { owner, sections, declarations },
    findings: [...findings, ...runChecks(complete, surroundings, sections)],
    hasDeferred,
  };
}

function declarationsOf(source: ParsedDefinition, surroundings: LinkSurroundings): Declaration[] {
  const { section, key, file, parsed } = source;
  const { owner } = surroundings;
  const own = typeof key === 'string' ? [{ section: section.name, name: key, owner, file }] : [];
  if (section.declares === undefined || parsed === undefined) return own;
  // No name can be resolved before all are declared, so this draft reads only the tables.
  const draftScope: LinkScope = {
    resolveName: (_section, name) => succeed(name),
    resolveType: () => succeed('deferred'),
    readTable: (path, format) => surroundings.readTable(file, path, format),
  };
  const draft = link(parsed.value, [], draftScope);
  // One bad cell must not make an error of every use of the other names.
  if (draft.value === undefined) return own;
  return [
    ...own,
    ...section.declares(draft.value, String(key)).map((declared) => ({ file, ...declared, owner })),
  ];
}

function duplicatesIn(
  definitions: readonly ParsedDefinition[],
  { catalog, owner }: LinkSurroundings,
): FileFinding[] {
  const firstFiles = new Map<string, string>();
  return definitions.flatMap(({ section, key, file }) => {
    if (typeof key !== 'string') return [];
    const rival = catalog.find(section.name, key);
    const rivalFile = rival === undefined || isSameOwner(rival.owner, owner) ? undefined : rival.file;
    const earlier = rivalFile ?? firstFiles.get(fullName(section.name, key));
    if (earlier === undefined) {
      firstFiles.set(fullName(section.name, key), file);
      return [];
    }
    const message = `${quote(key)} is already defined in ${earlier}. Names match in any letter case.`;
    return [{ ...errorOf('duplicate_name', message), file, path: [section.name, key] }];
  });
}

function runChecks(
  complete: readonly Complete[],
  { catalog, owner }: LinkSurroundings,
  sections: DefinitionSet['sections'],
): FileFinding[] {
  const own = new Map(
    complete.map(({ source, linked }) => [fullName(source.section.name, linked.name), linked]),
  );
  const base = owner === null ? sections : catalog.setOf(null)?.sections;
  const find = (section: string, name: string): unknown =>
    (own.get(fullName(section, name)) ?? catalog.find(section, name))?.definition;
  const listBase = (section: string): unknown[] =>
    (base?.get(section) ?? []).map(({ definition }) => definition);
  const list = (section: string): unknown[] =>
    [...(sections.get(section) ?? []), ...catalog.list(section)].map(({ definition }) => definition);
  const computed = new Map<unknown, unknown>();
  return complete.flatMap(({ source: { section, key, file }, linked, checks }) => {
    const once = <Value>(compute: (context: CheckContext) => Value): Value => {
      if (!computed.has(compute)) computed.set(compute, compute(context));
      return computed.get(compute) as Value;
    };
    const context: CheckContext = { name: linked.name, owner, find, listBase, list, once };
    const at = (start: ValuePath, findings: Finding[] = []): FileFinding[] =>
      findings.map((finding) => ({ ...finding, file, path: [...start, ...finding.path] }));
    return [
      ...at([section.name, key], section.check?.(linked.definition, context)),
      ...checks.flatMap(({ type, fields, path }) => at(path, type.check?.(fields, context))),
    ];
  });
}

function fullName(section: string, name: string): string {
  return `${section}/${foldName(name)}`;
}
