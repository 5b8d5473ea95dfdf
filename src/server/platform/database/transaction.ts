import type { EntityMetadata, EntitySchema, FindOptionsWhere, ObjectLiteral } from 'typeorm';
import type { Sender } from './sender.js';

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

  private constructor(private readonly sender: Sender) {}

  /** Sends all that `store` writes. The caller begins the transaction, and ends it. */
  static async run(sender: Sender, store: (transaction: Transaction) => Promise<void>): Promise<void> {
    const transaction = new Transaction(sender);
    await store(transaction);
    await transaction.finish();
  }

  /** Runs at once, ahead of what has been gathered. */
  query<Row>(statement: string, values: unknown[]): Promise<Row[]> {
    return this.sender.query(statement, values);
  }

  execute(statement: string, values: unknown[]): Promise<void> {
    return this.sender.execute(statement, values);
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
    const query = this.sender.runner.manager.createQueryBuilder().delete().from(entity).where(where);
    await this.execute(...query.getQueryAndParameters());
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
    const source = this.sender.runner.connection;
    const { tableName, columns } = source.getMetadata(entity);
    const rows = replaces && source.options.type === 'postgres' ? lastOfEach(gathered, columns) : gathered;
    const quoted = columns.map((column) => source.driver.escape(column.databaseName));
    const keys = quoted.filter((_, index) => columns[index]?.isPrimary);
    const updates = quoted.filter((name) => !keys.includes(name)).map((name) => `${name} = excluded.${name}`);
    const head = `INSERT INTO ${source.driver.escape(tableName)} (${quoted.join()}) VALUES `;
    const tail = replaces ? ` ON CONFLICT (${keys.join()}) DO UPDATE SET ${updates.join()}` : '';

    const values = rows.map((row) => columns.map(({ propertyName }): unknown => row[propertyName]));
    await this.sender.insert({ head, rows: values, tail });
  }
}

/** PostgreSQL will not replace a row twice in one statement. */
function lastOfEach(rows: readonly ObjectLiteral[], columns: EntityMetadata['columns']): ObjectLiteral[] {
  const keys = columns.filter(({ isPrimary }) => isPrimary).map(({ propertyName }) => propertyName);
  return [...new Map(rows.map((row) => [keys.map((key) => String(row[key])).join('\0'), row])).values()];
}
