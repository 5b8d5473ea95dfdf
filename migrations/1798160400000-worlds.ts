import { Table, type MigrationInterface, type QueryRunner } from 'typeorm';

export class Worlds1798160400000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    const key = { type: 'text', isPrimary: true };
    await runner.createTable(
      new Table({
        name: 'worlds',
        columns: [
          { name: 'id', ...key },
          { name: 'header', type: 'text' },
        ],
      }),
    );
    await runner.createTable(
      new Table({
        name: 'world_records',
        columns: [
          { name: 'world', ...key },
          { name: 'key', ...key },
          { name: 'data', type: 'text' },
        ],
      }),
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.dropTable('world_records');
    await runner.dropTable('worlds');
  }
}
