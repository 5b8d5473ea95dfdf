import { Table, type MigrationInterface, type QueryRunner } from 'typeorm';

export class Bundles1798164000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.createTable(
      new Table({
        name: 'bundles',
        columns: [
          { name: 'name', type: 'text', isPrimary: true },
          { name: 'url', type: 'text' },
          { name: 'sha256', type: 'text' },
        ],
      }),
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.dropTable('bundles');
  }
}
