import type * as z from 'zod';
import { errorOf, quote, warningOf, type Finding, type Problem } from '../kernel/findings.js';
import { tableFile } from '../kernel/markers.js';
import { foldName } from '../kernel/names.js';
import { jsonSchema, namedRecord } from '../kernel/schemas.js';
import { TableNumbers } from '../kernel/table-numbers.js';
import {
  isNameHeading,
  nameColumnOf,
  namedRowsOf,
  type TableFormat,
  type TableReport,
  type TableRow,
} from '../kernel/table.js';

export type Rows = Readonly<Record<string, unknown>>;

const SPREADSHEET_ERROR = /^#(?:DIV\/0!|N\/A|NAME\?|NULL!|NUM!|REF!|SPILL!|VALUE!|#{3,})$/;

function hasFields(cells: readonly string[]): boolean {
  return cells.filter((cell) => cell !== '').length > (cells[0] === '' ? 0 : 1);
}

const rowTableFormat: TableFormat<Rows> = {
  expectedHeader: 'a column of row names and at least one named column beside it',
  isHeader: hasFields,
  isCertainHeader: (cells) => hasFields(cells) && cells.some(isNameHeading),
  read(table, report) {
    const { header, headerLine, separator } = table;
    const nameColumn = nameColumnOf(header);
    const repeated = findRepeated(header.filter((column) => column !== ''));
    if (repeated !== undefined)
      report(errorOf('duplicate_name', `The column ${quote(repeated)} is given twice.`), headerLine);
    const named = namedRowsOf(table, report);
    const rows =
      separator === undefined ? named : typeCells(named, new TableNumbers(table), nameColumn, report);
    return Object.fromEntries(
      rows.map(({ name, line, cells }) => {
        if (cells.slice(header.length).some((cell) => cell !== undefined)) {
          const message = 'This row has more cells than the header. Quote any cell that holds the separator.';
          report(errorOf('invalid_table', message), line);
        }
        const fields = cells.flatMap((cell, column) =>
          column !== nameColumn && header[column] && cell !== undefined ? [[header[column], cell]] : [],
        );
        return [name, Object.fromEntries(fields)];
      }),
    );
  },
};

/** CSV has only text. Text that stands alone in a column of numbers is more often a slip than meant. */
function typeCells<Row extends TableRow>(
  rows: readonly Row[],
  numbers: TableNumbers,
  nameColumn: number,
  report: TableReport,
): Row[] {
  const typed = rows.map((row) => {
    const complain = (problem: Problem): void => report(problem, row.line);
    const cells = row.cells.map((cell, column) =>
      column === nameColumn ? undefined : readCell(String(cell), numbers, complain),
    );
    return { ...row, cells };
  });
  const columns: { numbers: number; texts: { text: string; line: number }[] }[] = [];
  for (const { cells, line } of typed) {
    for (const [index, cell] of cells.entries()) {
      const column = (columns[index] ??= { numbers: 0, texts: [] });
      if (typeof cell === 'number') column.numbers += 1;
      if (typeof cell === 'string') column.texts.push({ text: cell, line });
    }
  }
  for (const column of columns) {
    const isAlone = column.texts.length === 1 && column.numbers > 1;
    for (const { text, line } of column.texts) {
      const doubt = SPREADSHEET_ERROR.test(text)
        ? "it looks like a spreadsheet's error"
        : isAlone && 'the rest of its column are numbers';
      if (doubt) report(warningOf('doubtful_cell', `${quote(text)} is read as text, but ${doubt}.`), line);
    }
  }
  return typed;
}

function readCell(cell: string, numbers: TableNumbers, complain: (problem: Problem) => void): unknown {
  if (cell === '') return undefined;
  return /^(true|false)$/i.test(cell) ? foldName(cell) === 'true' : (numbers.read(cell, complain) ?? cell);
}

export const rowFields = {
  rows: namedRecord(jsonSchema).optional().describe('By name. Each is any data.'),
  file: tableFile(rowTableFormat)
    .optional()
    .describe('In place of `rows`: a CSV or JSON data table, relative to this file.'),
};

export type RowFields = z.output<z.ZodObject<typeof rowFields>>;

export function rowsOf({ rows, file }: RowFields): Rows {
  return rows ?? file ?? {};
}

export function checkRows({ rows, file }: RowFields): Finding[] {
  if (rows && file)
    return [{ ...errorOf('invalid_value', 'Give "rows" or "file", not both.'), path: ['file'] }];
  const repeated = findRepeated(Object.keys(rows ?? {}));
  if (repeated === undefined) return [];
  return [
    { ...errorOf('duplicate_name', `The row ${quote(repeated)} is given twice.`), path: ['rows', repeated] },
  ];
}

function findRepeated(names: readonly string[]): string | undefined {
  const seen = new Set<string>();
  return names.find((name) => seen.size === seen.add(foldName(name)).size);
}
