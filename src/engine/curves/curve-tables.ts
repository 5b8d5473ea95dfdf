import * as z from 'zod';
import type { DefinitionSection } from '../kernel/definition-section.js';
import { errorOf, quote, type Problem } from '../kernel/findings.js';
import { tableFile } from '../kernel/markers.js';
import { caselessEnum, namedRecord } from '../kernel/schemas.js';
import { looksLikeNumber, TableNumbers } from '../kernel/table-numbers.js';
import { isNameHeading, nameColumnOf, namedRowsOf, type TableFormat } from '../kernel/table.js';

export const CURVE_TABLES = 'curveTables';

/** Each row of a table is declared here, as `Table.Row`. */
export const CURVES = 'curves';

/** By key, which is a number as text. */
export type CurvePoints = Readonly<Record<string, number>>;

type CurveRows = Readonly<Record<string, CurvePoints>>;

export const curveTableFormat: TableFormat<CurveRows> = {
  expectedHeader: 'a cell for the names, then the keys, which are numbers',
  // One key is enough. Were a header with a mistyped key passed over, the first curve would be taken for it.
  isHeader: (cells) => cells.some((cell, column) => column !== nameColumnOf(cells) && looksLikeNumber(cell)),
  isCertainHeader: ([first = '', ...rest]) => isNameHeading(first) && rest.some((cell) => cell !== ''),
  read(table, report) {
    const numbers = new TableNumbers(table);
    // A JSON row's keys come out numbers first, so its name is not in the first column.
    const nameColumn = nameColumnOf(table.header);
    const keys = new Map<number, string>();
    const unused = new Set([nameColumn]);
    for (const [column, cell] of table.header.entries()) {
      if (column === nameColumn || cell === '') continue;
      const key = numbers.read(cell, (problem) => report(problem, table.headerLine));
      if (key !== undefined) keys.set(column, String(key));
      else {
        const message = `The heading ${quote(cell)} is not a number. Beside the names, each column needs a key.`;
        report(errorOf('invalid_table', message), table.headerLine);
        unused.add(column);
      }
    }
    const curves = namedRowsOf(table, report).map(({ name, line, cells }) => {
      const complain = (problem: Problem): void => report(problem, line);
      const values = cells.map((cell, column) =>
        unused.has(column) ? undefined : numbers.require(cell, complain),
      );
      return [name, pointsOf(values, keys, complain)] as const;
    });
    return Object.fromEntries(curves.filter(([, points]) => Object.keys(points).length > 0));
  },
};

/** `values` and `keys` are by column. */
function pointsOf(
  values: readonly (number | undefined)[],
  keys: ReadonlyMap<number, string>,
  complain: (problem: Problem) => void,
): CurvePoints {
  const points = new Map<string, number>();
  for (const [column, value] of values.entries()) {
    if (value === undefined) continue;
    const key = keys.get(column);
    if (key === undefined)
      complain(
        errorOf(
          'invalid_table',
          `The value ${value} has no key above it. A decimal comma needs quotes, or ; between cells.`,
        ),
      );
    else if (points.has(key)) complain(errorOf('invalid_table', `The key ${key} is given twice.`));
    else points.set(key, value);
  }
  return Object.fromEntries(points);
}

const pointsSchema = z
  .record(
    z.string().refine((key) => key.trim() !== '' && Number.isFinite(Number(key))),
    z.number(),
    { error: 'Expected a map from numbers to numbers.' },
  )
  .refine((points) => Object.keys(points).length > 0, 'A curve needs at least one key.');

const curveTableSchema = z.strictObject({
  file: tableFile(curveTableFormat)
    .optional()
    .describe("Unreal's CSV or JSON export, relative to this file."),
  rows: namedRecord(pointsSchema)
    .optional()
    .describe('In place of `file`: each curve, as a map from key to value.'),
  interpolation: caselessEnum(['Linear', 'Constant', 'Cubic']).default('Linear'),
});

export type CurveTable = z.output<typeof curveTableSchema>;

export const curveTablesSection: DefinitionSection<CurveTable> = {
  name: CURVE_TABLES,
  description: 'Curves, each named Table.Row, and flat beyond its ends.',
  shape: 'map',
  schema: curveTableSchema,
  declares: ({ file, rows }, table) =>
    Object.keys(rows ?? file ?? {}).map((row) => ({ section: CURVES, name: `${table}.${row}` })),
  check: ({ file, rows }) =>
    !file === !rows ? [{ ...errorOf('invalid_value', 'Give either "file" or "rows".'), path: [] }] : [],
};
