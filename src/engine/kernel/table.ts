import type { Problem } from './findings.js';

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
  read(table: Table, report: (problem: Problem, line: number) => void): Value;
}
