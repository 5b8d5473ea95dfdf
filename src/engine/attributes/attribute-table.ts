import { quote, warningOf, type Problem } from '../kernel/findings.js';
import { foldName } from '../kernel/names.js';
import { TableNumbers } from '../kernel/table-numbers.js';
import { namedRowsOf, type TableFormat } from '../kernel/table.js';

export interface InitialValues {
  /** `Attribute`, or `Set.Attribute`. */
  readonly row: string;
  readonly initial?: number | undefined;
  readonly min?: number | undefined;
  readonly max?: number | undefined;
}

function columnOf(header: readonly string[], name: string): number {
  return header.findIndex((cell) => foldName(cell).replaceAll(/[\s_-]/g, '') === name);
}

/** Unreal's `AttributeMetaData` table. */
export const attributeTableFormat: TableFormat<InitialValues[]> = {
  expectedHeader: 'a BaseValue column',
  isHeader: (cells) => columnOf(cells, 'basevalue') >= 0,
  read(table, report) {
    const numbers = new TableNumbers(table);
    const columns = ['basevalue', 'minvalue', 'maxvalue'].map((name) => columnOf(table.header, name));
    return namedRowsOf(table, report).map(({ name: row, line, cells }) => {
      const complain = (problem: Problem): void => report(problem, line);
      const [initial, min, max] = columns.map((column) => numbers.require(cells[column], complain));
      // Unreal does not enforce these bounds, so real tables often keep its defaults of 0 and 1, or hold two zeros.
      const areUnset = (min ?? 0) === 0 && max === 0;
      const areBroken =
        initial !== undefined && (initial < (min ?? -Infinity) || initial > (max ?? Infinity));
      if (areBroken && !areUnset)
        complain(
          warningOf(
            'unused_bounds',
            `The BaseValue of ${quote(row)} lies outside its MinValue and MaxValue, so those are not used.`,
          ),
        );
      return areUnset || areBroken ? { row, initial } : { row, initial, min, max };
    });
  },
};

/** A row for this very set, else one that names the attribute alone or under another set's name. */
export function findInitialValues(
  table: readonly InitialValues[],
  set: string,
  attribute: string,
): InitialValues | undefined {
  const [full, own] = [foldName(`${set}.${attribute}`), foldName(attribute)];
  const rowWhere = (test: (row: string) => boolean): InitialValues | undefined =>
    table.find(({ row }) => test(foldName(row)));
  return (
    rowWhere((row) => row === full) ??
    rowWhere((row) => row === own) ??
    rowWhere((row) => row.endsWith(`.${own}`))
  );
}
