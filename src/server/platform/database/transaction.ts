import type { EntityMetadata, EntitySchema, FindOptionsWhere, ObjectLiteral, QueryRunner } from 'typeorm';

// Both databases allow at least 32,766 parameters in a statement.
const MOST_PARAMETERS = 8000;

interface Gathered {
  readonly replaces: boolean;
  readonly rows: ObjectLiteral[];
}

/**
 * The writes of one transaction. Each table's rows are gathered and go in many to a statement, since the
 * driver's cost is per statement, and past TypeORM's query builder, whose cost is per value.
 */
export class Transaction {
  readonly #gathered = new Map<EntitySchema, Gathered>();

  private constructor(private readonly runner: QueryRunner) {}

  /** Sends all that `store` writes. The caller begins the transaction, and ends it. */
  static async run(runner: QueryRunner, store: (transaction: Transaction) => Promise<void>): Promise<void> {
    const transaction = new Transaction(runner);
    await store(transaction);
    await transaction.finish();
  }

  /** Runs at once, ahead of what has been gathered. */
  query<Row>(statement: string, values: unknown[]): Promise<Row[]> {
    return this.runner.query(statement, values) as Promise<Row[]>;
  }

  async execute(statement: string, values: unknown[]): Promise<void> {
    await this.query(statement, values);
  }

  insert<Row extends ObjectLiteral>(entity: EntitySchema<Row>, rows: readonly Row[]): Promise<void> {
    return this.#gather(entity, rows, false);
  }

  /** Inserts, or replaces the row that has the same primary key. */
  upsert<Row extends ObjectLiteral>(entity: EntitySchema<Row>, rows: readonly Row[]): Promise<void> {
    return this.#gather(entity, rows, true);
  }

  async delete<Row extends ObjectLiteral>(
    entity: EntitySchema<Row>,
    where: FindOptionsWhere<Row>,
  ): Promise<void> {
    await this.#write(entity);
    await this.runner.manager.delete(entity, where);
  }

  /** Writes what has been gathered. */
  async finish(): Promise<void> {
    for (const entity of this.#gathered.keys()) await this.#write(entity);
  }

  async #gather(entity: EntitySchema, rows: readonly ObjectLiteral[], replaces: boolean): Promise<void> {
    if (this.#gathered.get(entity)?.replaces === !replaces) await this.#write(entity);
    const gathered = this.#gathered.get(entity) ?? { replaces, rows: [] };
    this.#gathered.set(entity, gathered);
    for (const row of rows) gathered.rows.push(row);
  }

  async #write(entity: EntitySchema): Promise<void> {
    const { rows: gathered = [], replaces } = this.#gathered.get(entity) ?? {};
    this.#gathered.delete(entity);
    if (gathered.length === 0) return;
    const source = this.runner.connection;
    const { tableName, columns } = source.getMetadata(entity);
    const rows = replaces && source.options.type === 'postgres' ? lastOfEach(gathered, columns) : gathered;
    const quoted = columns.map((column) => source.driver.escape(column.databaseName));
    const keys = quoted.filter((_, index) => columns[index]?.isPrimary);
    const updates = quoted.filter((name) => !keys.includes(name)).map((name) => `${name} = excluded.${name}`);
    const head = `INSERT INTO ${source.driver.escape(tableName)} (${quoted.join()}) VALUES `;
    const tail = replaces ? ` ON CONFLICT (${keys.join()}) DO UPDATE SET ${updates.join()}` : '';

    const numberedPrefix = source.options.type === 'postgres' ? '$' : '?';
    const rowsPerStatement = Math.floor(MOST_PARAMETERS / columns.length);
    for (let start = 0; start < rows.length; start += rowsPerStatement) {
      const values: unknown[] = [];
      // Binding is most of the driver's cost, so a value that repeats down a column is bound once.
      const lastBound = columns.map(() => 0);
      const bind = (value: unknown, column: number): string => {
        const last = lastBound[column] ?? 0;
        if (last > 0 && values[last - 1] === value) return `${numberedPrefix}${last}`;
        lastBound[column] = values.push(value);
        return source.driver.createParameter('', values.length - 1);
      };
      const tuples = rows
        .slice(start, start + rowsPerStatement)
        .map((row) => `(${columns.map((column, index) => bind(row[column.propertyName], index)).join()})`);
      await this.runner.query(head + tuples.join() + tail, values);
    }
  }
}

/** PostgreSQL will not replace a row twice in one statement. */
function lastOfEach(rows: readonly ObjectLiteral[], columns: EntityMetadata['columns']): ObjectLiteral[] {
  const keys = columns.filter(({ isPrimary }) => isPrimary).map(({ propertyName }) => propertyName);
  return [...new Map(rows.map((row) => [keys.map((key) => String(row[key])).join('\0'), row])).values()];
}
