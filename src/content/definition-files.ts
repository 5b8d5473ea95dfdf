import { dirname, resolve } from 'node:path';
import { isError, type FileFinding } from '../engine/kernel/findings.js';
import {
  linkDefinitions,
  type LinkedDefinitions,
  type LinkSurroundings,
} from '../engine/kernel/link-definitions.js';
import type { TableResult } from '../engine/kernel/linker.js';
import { compareText, foldName } from '../engine/kernel/names.js';
import type { Owner } from '../engine/kernel/owner.js';
import {
  parseDefinitions,
  type DefinitionSource,
  type ParsedDefinition,
} from '../engine/kernel/parse-definitions.js';
import { succeed } from '../engine/kernel/result.js';
import { formatPath } from '../engine/kernel/schemas.js';
import type { TableFormat } from '../engine/kernel/table.js';
import { STOCK_SECTIONS } from '../engine/world/stock.js';
import { bounded, type Report } from './diagnostics.js';
import { findNamedFile } from './files/named-path.js';
import { foldersNamed, type ProjectFolder } from './files/project-folder.js';
import { Walk } from './files/walk.js';
import type { Document } from './formats/document.js';
import { parseJson } from './formats/json.js';
import { parseCsvTable, parseJsonTable } from './formats/table.js';
import { parseYaml } from './formats/yaml.js';
import type { Diagnostic } from './types.js';

export interface LinkedFiles extends Omit<LinkedDefinitions, 'findings'> {
  readonly diagnostics: Diagnostic[];
}

const DEFINITION_FILE = /\.gameplay\.(?:ya?ml|json)$/i;
const JSON_FILE = /\.json$/i;

/** One owner's definition files as they were when read. They can be linked again without the disk. */
export class DefinitionFiles {
  readonly #documents = new Map<string, Document>();
  readonly #tables = new Map<TableFormat, Map<string, TableResult>>();
  readonly #diagnostics: Diagnostic[] = [];
  readonly #definitions: readonly ParsedDefinition[];

  constructor(
    private readonly project: ProjectFolder,
    private readonly folder: string,
    owner: Owner,
  ) {
    const report: Report = (diagnostic) => this.#diagnostics.push(diagnostic);
    const contentFolders = foldersNamed(project.list(folder, report), 'Content');
    const files = new Walk(project, report).files(contentFolders, DEFINITION_FILE);
    const featureData = files.find(
      ({ name, path }) =>
        owner !== null &&
        foldName(name.replace(DEFINITION_FILE, '')) === foldName(owner) &&
        dirname(dirname(path)) === folder,
    );
    const sources = files.flatMap((entry) => this.#read(entry.path, entry === featureData, report));
    const { definitions, findings } = parseDefinitions(sources, STOCK_SECTIONS, owner);
    for (const finding of findings) report(this.#locate(finding));
    this.#definitions = definitions;
  }

  link(surroundings: Omit<LinkSurroundings, 'readTable'>): LinkedFiles {
    const { set, findings, hasDeferred } = linkDefinitions(this.#definitions, {
      ...surroundings,
      readTable: (namedIn, path, format) => this.#table(namedIn, path, format),
    });
    const diagnostics = [...this.#diagnostics, ...findings.map((finding) => this.#locate(finding))];
    return { set, hasDeferred, diagnostics: bounded(diagnostics.sort(inReadingOrder)) };
  }

  #read(path: string, isFeatureData: boolean, report: Report): DefinitionSource[] {
    const { project } = this;
    const file = project.nameOf(path);
    const text = project.readText(path);
    const parse = JSON_FILE.test(path) ? parseJson : parseYaml;
    const parsed = text.ok ? parse(text.value, project.limits) : { ...text, error: [text.error] };
    if (!parsed.ok) {
      for (const problem of parsed.error) report({ ...problem, file });
      return [];
    }
    this.#documents.set(file, parsed.value);
    return [{ file, value: parsed.value.value, isFeatureData }];
  }

  #table(namedIn: string, written: string, format: TableFormat): TableResult {
    const folder = dirname(resolve(this.project.root, namedIn));
    const key = `${folder}\0${written}`;
    const tables = this.#tables.get(format) ?? new Map<string, TableResult>();
    const table = tables.get(key) ?? this.#readTable(folder, written, format);
    this.#tables.set(format, tables.set(key, table));
    return table;
  }

  #readTable(folder: string, written: string, format: TableFormat): TableResult {
    const { project } = this;
    const path = findNamedFile(project, this.folder, folder, written);
    if (!path.ok) return { ok: false, error: [path.error] };
    const file = project.nameOf(path.value);
    const text = project.readText(path.value);
    const parse = JSON_FILE.test(file) ? parseJsonTable : parseCsvTable;
    const grid = text.ok ? parse(text.value, format, project.limits) : { ...text, error: [text.error] };
    if (grid.ok) return succeed({ file, ...grid.value });
    const error = grid.error.map(({ severity, code, message, line }) => ({
      severity,
      code,
      message,
      at: { file, line },
    }));
    return { ok: false, error };
  }

  #locate({ severity, code, message, file, path, at }: FileFinding): Diagnostic {
    if (at !== undefined) return { severity, code, message, ...at };
    const line = this.#documents.get(file)?.lineOf(path);
    return { severity, code, message, file, line, ...(path.length > 0 && { path: formatPath(path) }) };
  }
}

export function hasErrors({ diagnostics }: LinkedFiles): boolean {
  return diagnostics.some(isError);
}

function inReadingOrder(first: Diagnostic, second: Diagnostic): number {
  return compareText(first.file, second.file) || (first.line ?? 0) - (second.line ?? 0);
}
