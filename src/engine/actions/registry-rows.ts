import type * as z from 'zod';
import { errorOf, quote, warningOf, type Finding, type Problem } from '../kernel/findings.js';
import { tableFile } from '../kernel/markers.js';
import { NameMap } from '../kernel/name-map.js';
import { foldName } from '../kernel/names.js';
import { jsonSchema, namedRecord } from '../kernel/schemas.js';
import { readNumber, type TableFormat } from '../kernel/table.js';

export type Rows = Readonly<Record<string, unknown>>;

const NAME_COLUMNS = ['name', '---', 'rowname', 'row name'];

const DECIMAL_COMMA = /^[+-]?\d+,\d+$/;
const THOUSANDS_OR_POINT = /^[+-]?[1-9]\d{0,2}\.\d{3}$/;
const GROUPED_DIGITS = /^[+-]?[1-9]\d{0,2}(?:[\s.,']\d{3})+(?:[.,]\d+)?$/;

function hasFields(cells: readonly string[]): boolean {
  return cells.filter((cell) => cell !== '').length > (cells[0] === '' ? 0 : 1);
}

const rowTableFormat: TableFormat<Rows> = {
  expectedHeader: 'a column of row names and at least one named column beside it',
  isHeader: hasFields,
  isCertainHeader: (cells) => hasFields(cells) && cells.some((cell) => NAME_COLUMNS.includes(foldName(cell))),
  read({ file, header, rows }, report) {
    const isJson = /\.json$/i.test(file);
    const nameColumn = Math.max(
      0,
      header.findIndex((cell) => NAME_COLUMNS.includes(foldName(cell))),
    );
    const repeated = findRepeated(header.filter((column) => column !== ''));
    if (repeated !== undefined)
      report(errorOf('duplicate_name', `The column ${quote(repeated)} is given twice.`), 1);
    const hasDecimalCommas = rows.some(({ cells }) =>
      cells.some((cell) => typeof cell === 'string' && DECIMAL_COMMA.test(cell)),
    );
    const named = new NameMap<unknown>();
    for (const { line, cells } of rows) {
      const complain = (problem: Problem): void => report(problem, line);
      const name = cells[nameColumn];
      const fields = header.flatMap((column, index): [string, unknown][] => {
        const cell = cells[index];
        if (index === nameColumn || column === '' || cell === undefined) return [];
        return isJson
          ? [[column, cell]]
          : cell === ''
            ? []
            : [[column, readCell(cell as string, hasDecimalCommas, complain)]];
      });
      if (cells.slice(header.length).some((cell) => cell !== '')) {
        const message = 'This row has more cells than the header. Quote any cell that holds the separator.';
        complain(errorOf('invalid_table', message));
      }
      if (typeof name !== 'string' || name === '')
        complain(errorOf('invalid_table', 'This row has no name.'));
      else if (named.has(name)) complain(errorOf('duplicate_name', `The row ${quote(name)} is given twice.`));
      else named.set(name, Object.fromEntries(fields));
    }
    return Object.fromEntries(named);
  },
};

function readCell(cell: string, hasDecimalCommas: boolean, complain: (problem: Problem) => void): unknown {
  if (/^(true|false)$/i.test(cell)) return foldName(cell) === 'true';
  const number = readNumber(cell, complain);
  if (number === undefined ? GROUPED_DIGITS.test(cell) : hasDecimalCommas && THOUSANDS_OR_POINT.test(cell)) {
    const message = `${quote(cell)} is read as ${number ?? 'text'}. If it has a mark for thousands, leave that out.`;
    complain(warningOf('ambiguous_number', message));
  }
  return number ?? cell;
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
