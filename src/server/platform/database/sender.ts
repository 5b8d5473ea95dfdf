import type { QueryRunner } from 'typeorm';

// Both databases allow at least 32,766 parameters in a statement.
const MOST_PARAMETERS = 8000;

/** A statement that is `head`, a list of values for each row, and `tail`. */
export interface Insert {
  readonly head: string;
  readonly rows: readonly (readonly unknown[])[];
  readonly tail: string;
}

/** Takes a transaction's statements to the database, in order. Only `query` has to wait for it. */
export interface Sender {
  readonly runner: QueryRunner;
  insert(insert: Insert): Promise<void>;
  execute(statement: string, values: unknown[]): Promise<void>;
  query<Row>(statement: string, values: unknown[]): Promise<Row[]>;
}

/** Sends each statement at once, with its values bound. */
export class DirectSender implements Sender {
  constructor(readonly runner: QueryRunner) {}

  async insert({ head, rows, tail }: Insert): Promise<void> {
    const { driver } = this.runner.connection;
    const rowsPerStatement = Math.floor(MOST_PARAMETERS / (rows[0]?.length ?? 1));
    for (let start = 0; start < rows.length; start += rowsPerStatement) {
      const values: unknown[] = [];
      const bind = (value: unknown): string => driver.createParameter('', values.push(value) - 1);
      const tuples = rows.slice(start, start + rowsPerStatement).map((row) => `(${row.map(bind).join()})`);
      await this.execute(head + tuples.join() + tail, values);
    }
  }

  async execute(statement: string, values: unknown[]): Promise<void> {
    await this.query(statement, values);
  }

  query<Row>(statement: string, values: unknown[]): Promise<Row[]> {
    return this.runner.query(statement, values) as Promise<Row[]>;
  }
}
