import type { DataSource } from 'typeorm';
import { MIGRATIONS } from '../../../../migrations/index.js';
import { StartError } from '../errors.js';

export interface Connections {
  readonly writer: DataSource;
  /** Apart from the writer, so that a read never sees or joins a transaction in progress. */
  readonly reader: DataSource;
  close(): Promise<void>;
}

/** Before any migration runs. `tables` are those that the database has, and `label` names it in messages. */
export async function refuseUnknownContents(
  source: DataSource,
  tables: readonly { readonly name: string }[],
  label: string,
): Promise<void> {
  if (tables.length === 0) return;
  if (!tables.some(({ name }) => name === 'migrations')) {
    throw new StartError(
      `${label} is another program's database, and was left untouched. Pass another --db.`,
    );
  }
  const applied = await source.query<{ name: string }[]>('SELECT name FROM migrations');
  const unknown = applied.find(({ name }) => !MIGRATIONS.some((migration) => migration.name === name));
  if (unknown) {
    throw new StartError(
      `${label} was written by a newer release (it has the migration ${unknown.name}), and was left untouched. Upgrade gameplane.`,
    );
  }
}
