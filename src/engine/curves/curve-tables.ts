import * as z from 'zod';
import type { DefinitionSection } from '../kernel/definition-section.js';
import { errorOf, quote, type Problem } from '../kernel/findings.js';
import { tableFile } from '../kernel/markers.js';
import { NameMap } from '../kernel/name-map.js';
import { foldName } from '../kernel/names.js';
import { caselessEnum, namedRecord } from '../kernel/schemas.js';
import { readNumber, type TableFormat } from '../kernel/table.js';

export const CURVE_TABLES = 'curveTables';

/** Each row of a table is declared here, as `Table.Row`. */
export const CURVES = 'curves';

/** By key, which is a number as text. */
export type CurvePoints = Readonly<Record<string, number>>;

type CurveRows = Readonly<Record<string, CurvePoints>>;

const ignore = (): void => undefined;
const isKey = (cell: string): boolean => readNumber(cell, ignore) !== undefined;

export const curveTableFormat: TableFormat<CurveRows> = {
  expectedHeader: 'a cell for the names, then the keys, which are numbers',
  isHeader: (cells) =>
    (cells.slice(1).some(isKey) || (isKey(cells[0] ?? '') && foldName(cells[1] ?? '') === 'name')) &&
    cells.slice(1).every((cell) => cell === '' || isKey(cell) || foldName(cell) === 'name'),
  read({ header, rows }, report) {
    // A JSON row's keys come out numbers first, so its name is not in the first column.
    const nameColumn = Math.max(
      0,
      header.findIndex((cell) => foldName(cell) === 'name'),
    );
    const keys = header.map((cell, column) =>
      column === nameColumn ? undefined : readNumber(cell, (problem) => report(problem, 1)),
    );
    const curves = new NameMap<CurvePoints>();
    for (const { line, cells } of rows) {
      const complain = (problem: Problem): void => report(problem, line);
      const name = cells[nameColumn];
      const points = readPoints(
        cells.map((cell, column) => (column === nameColumn ? '' : cell)),
        keys,
        complain,
      );
      if (typeof name !== 'string' || name === '')
        complain(errorOf('invalid_table', 'This row has no name.'));
      else if (curves.has(name))
        complain(errorOf('duplicate_name', `The row ${quote(name)} is given twice.`));
      else if (points.size > 0) curves.set(name, Object.fromEntries(points));
    }
    return Object.fromEntries(curves);
  },
};

function readPoints(
  cells: readonly unknown[],
  keys: readonly (number | undefined)[],
  complain: (problem: Problem) => void,
): Map<string, number> {
  const points = new Map<string, number>();
  for (const [column, cell] of cells.entries()) {
    if (cell === '' || cell === undefined || cell === null) continue;
    const key = keys[column];
    const value = typeof cell === 'string' ? readNumber(cell, complain) : cell;
    if (typeof value !== 'number' || !Number.isFinite(value))
      complain(errorOf('invalid_table', `${JSON.stringify(cell).slice(0, 100)} is not a number.`));
    else if (key === undefined)
      complain(
        errorOf(
          'invalid_table',
          `The value ${value} has no key above it. A decimal comma needs quotes, or ; between cells.`,
        ),
      );
    else if (points.has(String(key))) complain(errorOf('invalid_table', `The key ${key} is given twice.`));
    else points.set(String(key), value);
  }
  return points;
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
