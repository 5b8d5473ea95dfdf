import type { DefinitionSection } from './definition-section.js';
import { errorOf, quote, type FileFinding } from './findings.js';
import { parseValue } from './issues.js';
import { didYouMean } from './names.js';
import type { Owner } from './owner.js';
import { isList, isPlainObject } from './plain-data.js';
import { nameSchema, type ValuePath } from './schemas.js';

/** The data of one definition file. */
export interface DefinitionSource {
  readonly file: string;
  readonly value: unknown;
  readonly isFeatureData: boolean;
}

export interface ParsedDefinition {
  readonly section: DefinitionSection;
  /** Its name in a map, or its position in a list. */
  readonly key: string | number;
  readonly file: string;
  /** With markers. Absent when the schema refused it; its name is declared all the same. */
  readonly parsed?: { readonly value: unknown };
}

export interface ParsedDefinitions {
  readonly definitions: readonly ParsedDefinition[];
  readonly findings: readonly FileFinding[];
}

type Report = (code: string, message: string, path: ValuePath) => void;

/** Checks each definition on its own, so that one mistake hides no other. */
export function parseDefinitions(
  sources: readonly DefinitionSource[],
  sections: readonly DefinitionSection[],
  owner: Owner,
): ParsedDefinitions {
  const findings: FileFinding[] = [];
  const definitions = sources.flatMap(({ file, value, isFeatureData }) => {
    const report: Report = (code, message, path) => findings.push({ ...errorOf(code, message), file, path });
    return sectionsIn(value, sections, report).flatMap(([section, contents]) => {
      if (section.onlyInFeatureData && !isFeatureData) {
        const home = `Content/${owner ?? '<Feature>'}.gameplay.yaml (or .yml or .json)`;
        report('misplaced_section', `"${section.name}" belongs in a feature's one data file, ${home}.`, [
          section.name,
        ]);
        return [];
      }
      return entriesOf(section, contents, report).map(([key, input]): ParsedDefinition => {
        const parsed = parseValue(section.schema, input);
        if (parsed.ok) return { section, key, file, parsed };
        for (const { message, path } of parsed.error) {
          report('invalid_value', message, [section.name, key, ...path]);
        }
        return { section, key, file };
      });
    });
  });
  return { definitions, findings };
}

function sectionsIn(
  value: unknown,
  sections: readonly DefinitionSection[],
  report: Report,
): [DefinitionSection, unknown][] {
  if (value === null) return [];
  const names = sections.map(({ name }) => name);
  if (!isPlainObject(value)) {
    report('invalid_value', `Expected a map of sections: ${names.join(', ')}.`, []);
    return [];
  }
  return Object.entries(value).flatMap(([key, contents]): [DefinitionSection, unknown][] => {
    const section = sections.find(({ name }) => name === key);
    if (section !== undefined) return contents === null ? [] : [[section, contents]];
    if (key !== '$schema') {
      const hint = didYouMean(key, names) || ` The sections are ${names.join(', ')}.`;
      report('unknown_section', `Unknown section ${quote(key)}.${hint}`, [key]);
    }
    return [];
  });
}

function entriesOf(
  { name, shape }: DefinitionSection,
  contents: unknown,
  report: Report,
): [string | number, unknown][] {
  if (shape === 'list' && isList(contents)) return [...contents.entries()];
  if (shape === 'list' || !isPlainObject(contents)) {
    report('invalid_value', shape === 'list' ? 'Expected a list.' : 'Expected a map keyed by name.', [name]);
    return [];
  }
  return Object.entries(contents).flatMap(([key, input]): [string, unknown][] => {
    // In YAML, a name with nothing after it is how one writes "all defaults".
    if (nameSchema.safeParse(key).success) return [[key, input ?? {}]];
    report('invalid_value', 'A name is 1 to 256 characters long.', [name, key]);
    return [];
  });
}
