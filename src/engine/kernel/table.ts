import { errorOf, quote, warningOf, type Problem } from './findings.js';
import { foldName } from './names.js';

export interface TableRow {
  readonly line: number;
  /** Trimmed text from CSV, any value from JSON. A row may be shorter than the header. */
  readonly cells: readonly unknown[];
}

export interface Table {
  /** Relative to the project. */
  readonly file: string;
  /** Between the cells of a CSV file. JSON has none. */
  readonly separator?: string;
  readonly header: readonly string[];
  readonly headerLine: number;
  /** Without blank rows. */
  readonly rows: readonly TableRow[];
}

export type TableReport = (problem: Problem, line: number) => void;

/** What one kind of table means, whichever way its file was saved. */
export interface TableFormat<Value = unknown> {
  /** Completes "No row has …". */
  readonly expectedHeader: string;
  /** Tells the header from title rows, and thereby the separator from other punctuation. */
  isHeader(cells: readonly string[]): boolean;
  /** For a format under which nearly any row could be the header: one that surely is. Else the first is taken. */
  isCertainHeader?(this: void, cells: readonly string[]): boolean;
  read(table: Table, report: TableReport): Value;
}

const NAME_HEADINGS = ['name', '---', 'rowname', 'row name'];
const TOTAL = /^(?:(?:grand )?totals?|sum):?$/i;

export function isNameHeading(cell: string): boolean {
  return NAME_HEADINGS.includes(foldName(cell));
}

/** The first, unless a heading says otherwise. */
export function nameColumnOf(header: readonly string[]): number {
  return Math.max(0, header.findIndex(isNameHeading));
}

/** Leaves out, and reports, a row with no name or a repeated one, and a spreadsheet's closing row of totals. */
export function namedRowsOf(
  { header, rows, separator }: Table,
  report: TableReport,
): (TableRow & { readonly name: string })[] {
  const nameColumn = nameColumnOf(header);
  const seen = new Set<string>();
  return rows.flatMap((row, index) => {
    const cell = row.cells[nameColumn];
    const name = typeof cell === 'string' ? cell.trim() : '';
    const skip = (problem: Problem): [] => report(problem, row.line) ?? [];
    if (name === '') return skip(errorOf('invalid_table', 'This row has no name.'));
    if (seen.has(foldName(name)))
      return skip(errorOf('duplicate_name', `The row ${quote(name)} is given twice.`));
    if (separator !== undefined && index > 0 && index === rows.length - 1 && TOTAL.test(name)) {
      const message = `The last row, ${quote(name)}, is taken for a spreadsheet's totals, and is skipped. To keep it, move it up.`;
      return skip(warningOf('total_row', message));
    }
    seen.add(foldName(name));
    return [{ ...row, name }];
  });
}
