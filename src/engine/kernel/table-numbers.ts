import { errorOf, quote, warningOf, type Problem } from './findings.js';
import type { Table } from './table.js';

type Mark = '.' | ',';
type Complain = (problem: Problem) => void;

const PLAIN = /^[+-]?(?:(?:0|[1-9]\d*)(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?$/i;
const GROUPED = /^[+-]?[1-9]\d{0,2}(?<group>[\s.,'’])\d{3}(?:\1\d{3}){0,7}(?:(?!\1)(?<mark>[.,])\d+)?$/;

/** With the minus sign of a word processor, and the wide digits of an East Asian keyboard, as ASCII. */
function narrowed(cell: string): string {
  return cell.replace(/^\u2212/, '-').replaceAll(/[\uFF0B-\uFF19]/g, (wide) => wide.normalize('NFKC'));
}

/** With either decimal mark, and none for thousands. Text such as `007` is not a number. */
export function looksLikeNumber(cell: string): boolean {
  return PLAIN.test(narrowed(cell));
}

/** The decimal mark that a cell proves its table to use. `1,500` proves none. */
function markProvedBy(cell: string): string | undefined {
  const grouped = GROUPED.exec(cell);
  if (grouped) return grouped.groups?.mark;
  return PLAIN.test(cell) ? /[.,](?=\d)/.exec(cell)?.[0] : undefined;
}

/** Reads the numbers of one table. Whether `1,500` is 1500 or 1.5 depends on how the others are written. */
export class TableNumbers {
  readonly #marks = new Set<string | undefined>();
  readonly #isSemicolonSeparated: boolean;

  constructor({ header, rows, separator }: Table) {
    this.#isSemicolonSeparated = separator === ';';
    for (const cells of [header, ...rows.map((row) => row.cells)])
      for (const cell of cells) if (typeof cell === 'string') this.#marks.add(markProvedBy(narrowed(cell)));
  }

  get #decimalMark(): Mark | undefined {
    if (this.#marks.has('.') === this.#marks.has(',')) return undefined;
    return this.#marks.has('.') ? '.' : ',';
  }

  /** Undefined for text. */
  read(written: string, complain: Complain): number | undefined {
    const cell = narrowed(written);
    const { group, mark } = GROUPED.exec(cell)?.groups ?? {};
    const decimalMark = mark ?? this.#decimalMark;
    const isGrouped = group !== undefined && decimalMark !== undefined && group !== decimalMark;
    const digits = isGrouped ? cell.replaceAll(group, '') : cell;
    const number = PLAIN.test(digits) ? Number(digits.replace(',', '.')) : NaN;
    if (group !== undefined && !isGrouped) this.#doubt(cell, group, number, complain);
    return Number.isFinite(number) ? number : undefined;
  }

  /** For a cell that must be a number or empty. */
  require(cell: unknown, complain: Complain): number | undefined {
    if (cell === undefined || cell === null || cell === '') return undefined;
    const number = typeof cell === 'string' ? this.read(cell, complain) : cell;
    if (typeof number === 'number') return number;
    complain(errorOf('invalid_table', `${JSON.stringify(cell).slice(0, 100)} is not a number.`));
    return undefined;
  }

  #doubt(cell: string, group: string, number: number, complain: Complain): void {
    const reading = `${quote(cell)} is read as ${Number.isNaN(number) ? 'text' : number}. If it has a mark for thousands, leave that out.`;
    if (Number.isNaN(number)) return complain(warningOf('ambiguous_number', reading));
    if (this.#decimalMark !== undefined) return;
    if (group === ',') {
      const whole = cell.replace(',', '');
      const message = `${quote(cell)} may be ${whole} or ${number}, and the other numbers do not show which. Write ${whole} or ${cell}0.`;
      complain(errorOf('ambiguous_number', message));
    } else if (this.#isSemicolonSeparated || this.#marks.has(',')) {
      complain(warningOf('ambiguous_number', reading));
    }
  }
}
