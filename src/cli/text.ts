import { plain } from './terminal.js';

export type Row = readonly string[];

/** The last column is not padded. */
export function formatTable(rows: readonly Row[]): string {
  const cells = rows.map((row) => row.map(plain));
  const widths = (cells[0] ?? [])
    .slice(0, -1)
    .map((_, column) => cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0));
  return cells
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** A label and its values on each line. A label with no value is left out. */
export function formatFields(fields: Readonly<Record<string, string | null | undefined | Row>>): string {
  return formatTable(
    Object.entries(fields).flatMap(([label, values]) =>
      [values ?? []]
        .flat()
        .filter(Boolean)
        .map((value, index) => [index === 0 ? label : '', value]),
    ),
  );
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

/** To three decimals, without the zeros. */
export function rounded(value: number): string {
  return String(Number(value.toFixed(3)));
}

export function examples(...lines: string[]): string {
  return ['', 'Examples:', ...lines.map((line) => `  gameplane ${line}`)].join('\n');
}
