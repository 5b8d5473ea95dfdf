import { Table, type MigrationInterface, type QueryRunner, type TableColumnOptions } from 'typeorm';

// Only `text` and `bigint`, which mean the same in SQLite and PostgreSQL.
const text = (name: string): TableColumnOptions => ({ name, type: 'text' });
const integer = (name: string): TableColumnOptions => ({ name, type: 'bigint' });
const primary = (column: TableColumnOptions): TableColumnOptions => ({ ...column, isPrimary: true });

function tables(): Table[] {
  return [
    new Table({
      name: 'control_epochs',
      columns: [primary(integer('ordinal')), text('id'), integer('start_seq')],
    }),
    new Table({
      name: 'control_events',
      columns: [primary(integer('seq')), text('type'), text('at'), text('data')],
    }),
    new Table({
      name: 'receipts',
      columns: [
        primary(text('credential')),
        primary(text('key')),
        text('fingerprint'),
        text('answer'),
        integer('expires_at_ms'),
      ],
      indices: [{ name: 'receipts_by_expiry', columnNames: ['expires_at_ms'] }],
    }),
    new Table({
      name: 'api_keys',
      columns: [primary(text('id')), text('name'), text('role'), text('hash'), text('created_at')],
    }),
    new Table({ name: 'policies', columns: [primary(text('id')), integer('revision'), text('document')] }),
    new Table({
      name: 'feature_targets',
      columns: [primary(text('feature')), text('target_state'), integer('revision')],
    }),
    new Table({
      name: 'feature_pausers',
      columns: [primary(text('feature')), primary(text('tag')), integer('timeout_ms')],
    }),
    new Table({ name: 'changes', columns: [primary(integer('id')), text('document')] }),
    new Table({
      name: 'change_features',
      columns: [primary(text('feature')), primary(integer('change_id'))],
    }),
  ];
}

export class ControlPlane1798156800000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    for (const table of tables()) await runner.createTable(table);
  }

  async down(runner: QueryRunner): Promise<void> {
    for (const table of tables()) await runner.dropTable(table.name);
  }
}
