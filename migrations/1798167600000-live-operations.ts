import { Table, TableColumn, type MigrationInterface, type QueryRunner } from 'typeorm';

const DOCUMENT_TABLES = ['kill_switches', 'fleet_releases', 'agents', 'rollouts', 'schedules'];

export class LiveOperations1798167600000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.addColumn(
      'feature_targets',
      new TableColumn({ name: 'scope', type: 'text', default: "'null'" }),
    );
    for (const name of DOCUMENT_TABLES) {
      const columns = [
        { name: 'id', type: 'text', isPrimary: true },
        { name: 'document', type: 'text' },
      ];
      await runner.createTable(new Table({ name, columns }));
    }
  }

  async down(runner: QueryRunner): Promise<void> {
    for (const name of DOCUMENT_TABLES) await runner.dropTable(name);
    await runner.dropColumn('feature_targets', 'scope');
  }
}
