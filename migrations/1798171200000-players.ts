import { randomBytes } from 'node:crypto';
import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Players1798171200000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`ALTER TABLE worlds ADD COLUMN token_secret text NOT NULL DEFAULT ''`);
    const [first, second] = [0, 1].map((index) => runner.connection.driver.createParameter('', index));
    for (const { id } of (await runner.query('SELECT id FROM worlds')) as { id: string }[]) {
      const secret = randomBytes(32).toString('base64url');
      await runner.query(`UPDATE worlds SET token_secret = ${first} WHERE id = ${second}`, [secret, id]);
    }
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE worlds DROP COLUMN token_secret');
  }
}
