import type { MigrationInterface, QueryRunner } from 'typeorm';

const TABLES = {
  control_events:
    '(seq integer PRIMARY KEY NOT NULL, type text NOT NULL, at text NOT NULL, data text NOT NULL)',
  changes: '(id integer PRIMARY KEY NOT NULL, document text NOT NULL)',
  changed_features:
    '(change_id bigint NOT NULL, feature text NOT NULL, PRIMARY KEY (change_id, feature)) WITHOUT ROWID',
};

/** SQLite keeps any other kind of key in an index beside its table, which doubles the work for each row. */
export class RowKeys1798185600000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    if (runner.connection.options.type !== 'sqlite') return;
    for (const [table, definition] of Object.entries(TABLES)) {
      await runner.query(`CREATE TABLE rekeyed ${definition}`);
      await runner.query(`INSERT INTO rekeyed SELECT * FROM ${table}`);
      await runner.query(`DROP TABLE ${table}`);
      await runner.query(`ALTER TABLE rekeyed RENAME TO ${table}`);
    }
  }

  /** Earlier code reads and writes these tables as they are. */
  down(): Promise<void> {
    return Promise.resolve();
  }
}
