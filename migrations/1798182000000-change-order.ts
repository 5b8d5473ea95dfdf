import { Table, type MigrationInterface, type QueryRunner, type TableColumnOptions } from 'typeorm';

const FEATURE: TableColumnOptions = { name: 'feature', type: 'text', isPrimary: true };
const CHANGE: TableColumnOptions = { name: 'change_id', type: 'bigint', isPrimary: true };

async function move(
  runner: QueryRunner,
  from: string,
  name: string,
  columns: TableColumnOptions[],
): Promise<void> {
  await runner.createTable(new Table({ name, columns }));
  await runner.query(`INSERT INTO ${name} (feature, change_id) SELECT feature, change_id FROM ${from}`);
  await runner.dropTable(from);
}

/** Keys the audit trail's features by change, so that a commit appends to one page and not to one for each feature. */
export class ChangeOrder1798182000000 implements MigrationInterface {
  up(runner: QueryRunner): Promise<void> {
    return move(runner, 'change_features', 'changed_features', [CHANGE, FEATURE]);
  }

  down(runner: QueryRunner): Promise<void> {
    return move(runner, 'changed_features', 'change_features', [FEATURE, CHANGE]);
  }
}
