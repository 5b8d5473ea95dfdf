import { CsvError, parse } from 'csv-parse/sync';
import { errorOf } from '../../engine/kernel/findings.js';
import { NameMap } from '../../engine/kernel/name-map.js';
import { isList, isPlainObject } from '../../engine/kernel/plain-data.js';
import { describeThrown, succeed, type Refused, type Result } from '../../engine/kernel/result.js';
import type { Table, TableFormat } from '../../engine/kernel/table.js';
import type { LineProblem } from '../diagnostics.js';
import type { ContentLimits } from '../types.js';
import { parseJson } from './json.js';

export type Grid = Omit<Table, 'file'>;

interface TextRow {
  readonly line: number;
  /** Later than `line` when a quoted cell holds line breaks. */
  readonly lastLine: number;
  readonly cells: string[];
}

type Header = TextRow & { readonly separator: string };
type HeaderTest = (cells: readonly string[]) => boolean;

// The comma comes after those that it could be mistaken for, since it is also a decimal mark.
const SEPARATORS = ['\t', ';', ',', '|'];
const MOST_TITLE_ROWS = 50;
const MOST_JSON_COLUMNS = 4096;

/** The separator is the one under which the format recognises the widest header. */
export function parseCsvTable(text: string, format: TableFormat): Result<Grid, readonly LineProblem[]> {
  const header = chooseHeader(text, format);
  if (header === undefined) return refuseTable(`No row has ${format.expectedHeader}.`, 1);
  const rows: TextRow[] = [];
  try {
    readRows(text, header.separator, rows);
  } catch (thrown) {
    const isOpenQuote = thrown instanceof CsvError && thrown.code === 'CSV_QUOTE_NOT_CLOSED';
    const cause = isOpenQuote ? 'a quote is opened and never closed' : describeThrown(thrown);
    return refuseTable(`This is not valid CSV: ${cause}.`, (rows.at(-1)?.lastLine ?? 0) + 1);
  }
  const isData = ({ line, cells }: TextRow): boolean =>
    line > header.line &&
    cells.some((cell) => cell !== '') &&
    // Exports that were joined, or printed in pages, repeat the header.
    !header.cells.every((cell, column) => cell === cells[column]);
  return succeed({
    separator: header.separator,
    header: header.cells,
    headerLine: header.line,
    rows: rows.filter(isData),
  });
}

/** A list of objects, as Unreal exports a data table. Rows may differ in their keys. */
export function parseJsonTable(
  text: string,
  format: TableFormat,
  limits: ContentLimits,
): Result<Grid, readonly LineProblem[]> {
  const parsed = parseJson(text, limits);
  if (!parsed.ok) return parsed;
  const document = parsed.value;
  if (!isList(document.value)) return refuseTable('Expected a list of rows.', 1);
  const columns = new NameMap<number>();
  const rows = [];
  const strayLines: number[] = [];
  for (const [index, row] of document.value.entries()) {
    const line = document.lineOf([index]);
    if (!isPlainObject(row)) {
      strayLines.push(line);
      continue;
    }
    const cells: unknown[] = [];
    for (const [key, value] of Object.entries(row)) {
      if (!columns.has(key)) columns.set(key, columns.size);
      cells[columns.get(key) ?? 0] = value;
    }
    if (columns.size > MOST_JSON_COLUMNS)
      return refuseTable(`A table has at most ${MOST_JSON_COLUMNS} columns.`, line);
    if (cells.length > 0) rows.push({ line, cells });
  }
  if (strayLines.length > 0) return refuseTableAt('Expected a row to be an object.', strayLines);
  const header = columns.names();
  return rows.length === 0 || format.isHeader(header)
    ? succeed({ header, headerLine: rows[0]?.line ?? 1, rows })
    : refuseTable(`No row has ${format.expectedHeader}.`, 1);
}

function chooseHeader(text: string, format: TableFormat): Header | undefined {
  const widestFirst = (isHeader: HeaderTest): Header[] =>
    SEPARATORS.flatMap((separator) => {
      const header = findHeader(text, separator, isHeader);
      return header === undefined ? [] : [{ separator, ...header }];
    }).sort((first, second) => second.cells.length - first.cells.length);
  const possible = widestFirst((cells) => format.isHeader(cells));
  if (!format.isCertainHeader) return possible[0];
  // A later row that is wider under another separator is only text with commas in it.
  const byLine = (first: Header, second: Header): number => first.line - second.line;
  return widestFirst(format.isCertainHeader).sort(byLine)[0] ?? possible.sort(byLine)[0];
}

function findHeader(text: string, separator: string, isHeader: HeaderTest): TextRow | undefined {
  const rows: TextRow[] = [];
  try {
    readRows(text, separator, rows, MOST_TITLE_ROWS);
  } catch {
    // A wrong separator upsets the quotes, and the right one has its error told by the full read.
  }
  return rows.find(({ cells }) => isHeader(cells));
}

/** Fills `rows` as it goes, so that the caller knows how far it came before an error. */
function readRows(text: string, delimiter: string, rows: TextRow[], most?: number): void {
  parse(text, {
    delimiter,
    record_delimiter: '\n',
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
    to_line: most,
    on_record(cells: string[], { lines }) {
      rows.push({ line: (rows.at(-1)?.lastLine ?? 0) + 1, lastLine: lines, cells: cells.map(cleanCell) });
      return null;
    },
  });
}

/** Padding after a closing quote makes the parser keep the quotes. */
function cleanCell(cell: string): string {
  const trimmed = cell.trim();
  return trimmed !== cell && /^".*"$/s.test(trimmed) ? trimmed.slice(1, -1).trim() : trimmed;
}

function refuseTable(message: string, line: number): Refused<LineProblem[]> {
  return refuseTableAt(message, [line]);
}

function refuseTableAt(message: string, lines: readonly number[]): Refused<LineProblem[]> {
  return { ok: false, error: lines.map((line) => ({ ...errorOf('invalid_table', message), line })) };
}
