import { warningOf, type Problem } from './findings.js';

export interface TableRow {
  readonly line: number;
  /** Trimmed text from CSV, any value from JSON. A row may be shorter than the header. */
  readonly cells: readonly unknown[];
}

export interface Table {
  /** Relative to the project. */
  readonly file: string;
  readonly header: readonly string[];
  /** Without blank rows. */
  readonly rows: readonly TableRow[];
}

/** What one kind of table means, whichever way its file was saved. */
export interface TableFormat<Value = unknown> {
  /** Completes "No row has …". */
  readonly expectedHeader: string;
  /** Tells the header from title rows, and thereby the separator from other punctuation. */
  isHeader(cells: readonly string[]): boolean;
  /** For a format under which nearly any row could be the header: one that surely is. Else the first is taken. */
  isCertainHeader?(this: void, cells: readonly string[]): boolean;
  read(table: Table, report: (problem: Problem, line: number) => void): Value;
}

const NUMBER = /^[+-]?(?:(?:0|[1-9]\d*)(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?$/i;
const THOUSANDS_OR_DECIMAL = /^[+-]?[1-9]\d{0,2},\d{3}$/;

/** The number in a CSV cell, with either decimal mark. Text such as `007` is not one. */
export function readNumber(cell: string, report: (problem: Problem) => void): number | undefined {
  const number = NUMBER.test(cell) ? Number(cell.replace(',', '.')) : NaN;
  if (THOUSANDS_OR_DECIMAL.test(cell)) {
    report(
      warningOf(
        'ambiguous_number',
        `"${cell}" is read as ${number}. If its comma marks thousands, leave it out.`,
      ),
    );
  }
  return Number.isFinite(number) ? number : undefined;
}
