import { Table, type MigrationInterface, type QueryRunner, type TableColumnOptions } from 'typeorm';

const text = (name: string): TableColumnOptions => ({ name, type: 'text' });
const integer = (name: string): TableColumnOptions => ({ name, type: 'bigint' });
const primary = (column: TableColumnOptions): TableColumnOptions => ({ ...column, isPrimary: true });

const DOCUMENT_TABLES = ['cluster_facts', 'processes', 'feature_positions', 'world_placements'];

function tables(): Table[] {
  return [
    new Table({ name: 'control', columns: [primary(integer('id')), integer('revision'), integer('term')] }),
    new Table({ name: 'journal', columns: [primary(integer('revision')), text('id'), text('notices')] }),
    new Table({
      name: 'process_leases',
      columns: [
        primary(text('process')),
        integer('lock_key'),
        integer('renewed_at_ms'),
        integer('expires_at_ms'),
      ],
    }),
    new Table({ name: 'world_fences', columns: [primary(text('world')), integer('fence')] }),
    ...DOCUMENT_TABLES.map((name) => new Table({ name, columns: [primary(text('id')), text('document')] })),
  ];
}

/** What several processes coordinate through. On SQLite these tables stay as they are made here. */
export class Cluster1798178400000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    for (const table of tables()) await runner.createTable(table);
    await runner.query('INSERT INTO control (id, revision, term) VALUES (1, 0, 0)');
    await runner.query(`INSERT INTO journal (revision, id, notices) VALUES (0, 'first', '[]')`);
  }

  async down(runner: QueryRunner): Promise<void> {
    for (const table of tables()) await runner.dropTable(table.name);
  }
}
