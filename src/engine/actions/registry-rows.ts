import type * as z from 'zod';
import { errorOf, quote, type Finding, type Problem } from '../kernel/findings.js';
import { tableFile } from '../kernel/markers.js';
import { NameMap } from '../kernel/name-map.js';
import { foldName } from '../kernel/names.js';
import { jsonSchema, namedRecord } from '../kernel/schemas.js';
import { readNumber, type TableFormat } from '../kernel/table.js';

export type Rows = Readonly<Record<string, unknown>>;

const NAME_COLUMNS = ['name', '---', 'rowname', 'row name'];

const rowTableFormat: TableFormat<Rows> = {
  expectedHeader: 'a column of row names and at least one named column beside it',
  isHeader: (cells) => cells.slice(1).some((cell) => cell !== ''),
  read({ file, header, rows }, report) {
    const isJson = /\.json$/i.test(file);
    const nameColumn = Math.max(
      0,
      header.findIndex((cell) => NAME_COLUMNS.includes(foldName(cell))),
    );
    const named = new NameMap<unknown>();
    for (const { line, cells } of rows) {
      const complain = (problem: Problem): void => report(problem, line);
      const name = cells[nameColumn];
      const fields = header.flatMap((column, index): [string, unknown][] => {
        const cell = cells[index];
        if (index === nameColumn || column === '' || cell === undefined) return [];
        return isJson ? [[column, cell]] : cell === '' ? [] : [[column, readCell(cell as string, complain)]];
      });
      if (typeof name !== 'string' || name === '')
        complain(errorOf('invalid_table', 'This row has no name.'));
      else if (named.has(name)) complain(errorOf('duplicate_name', `The row ${quote(name)} is given twice.`));
      else named.set(name, Object.fromEntries(fields));
    }
    return Object.fromEntries(named);
  },
};

function readCell(cell: string, complain: (problem: Problem) => void): unknown {
  return /^(true|false)$/i.test(cell) ? foldName(cell) === 'true' : (readNumber(cell, complain) ?? cell);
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
  return rows && file
    ? [{ ...errorOf('invalid_value', 'Give "rows" or "file", not both.'), path: ['file'] }]
    : [];
}
