import type { DefinitionSection } from '../kernel/definition-section.js';
import { warningOf } from '../kernel/findings.js';
import { tableFile } from '../kernel/markers.js';
import { foldName } from '../kernel/names.js';
import type { TableFormat } from '../kernel/table.js';
import { checkTagName, declareTag, type DeclaredTag } from './tag-name.js';

export interface TagTable {
  readonly file: string;
  readonly rows: readonly DeclaredTag[];
}

const TAG_COLUMNS = ['tag', 'tagname'];
const COMMENT_COLUMNS = ['devcomment', 'comment'];

function columnOf(header: readonly string[], names: readonly string[]): number {
  return header.findIndex((cell) => names.includes(foldName(cell).replaceAll(/[\s_-]/g, '')));
}

function textOf(cell: unknown): string {
  return typeof cell === 'string' ? cell.trim() : '';
}

const tagTableFormat: TableFormat<TagTable> = {
  expectedHeader: 'a Tag or TagName column',
  isHeader: (cells) => columnOf(cells, TAG_COLUMNS) >= 0,
  read({ file, header, rows }, report) {
    const tagColumn = columnOf(header, TAG_COLUMNS);
    const commentColumn = columnOf(header, COMMENT_COLUMNS);
    const tags = rows.flatMap(({ line, cells }) => {
      const name = textOf(cells[tagColumn]);
      const warning =
        name === '' ? warningOf('malformed_tag', 'This row has no tag, and is skipped.') : checkTagName(name);
      if (warning === undefined) return [{ name, comment: textOf(cells[commentColumn]) }];
      report(warning, line);
      return [];
    });
    return { file, rows: tags };
  },
};

export const tagTablesSection: DefinitionSection<TagTable> = {
  name: 'tagTables',
  description: 'Paths, relative to this file, of CSV or JSON tables with a Tag or TagName column.',
  shape: 'list',
  schema: tableFile(tagTableFormat),
  nameOf: ({ file }) => file,
  declares: ({ file, rows }) => rows.flatMap(declareTag).map((declared) => ({ ...declared, file })),
};
