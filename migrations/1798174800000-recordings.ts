import { Table, type MigrationInterface, type QueryRunner } from 'typeorm';

export class Recordings1798174800000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    const world = { name: 'world', type: 'text', isPrimary: true };
    await runner.createTable(
      new Table({
        name: 'recordings',
        columns: [
          world,
          { name: 'started_at_ms', type: 'bigint' },
          { name: 'ended_at_ms', type: 'bigint' },
          { name: 'bytes', type: 'bigint' },
          { name: 'truncated', type: 'bigint' },
        ],
      }),
    );
    await runner.createTable(
      new Table({
        name: 'recording_parts',
        columns: [world, { name: 'start', type: 'bigint', isPrimary: true }, { name: 'steps', type: 'text' }],
      }),
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.dropTable('recording_parts');
    await runner.dropTable('recordings');
  }
}
