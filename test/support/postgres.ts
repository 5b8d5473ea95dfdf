import { inject, onTestFinished } from 'vitest';
import { createDatabase, dropDatabase, Postgres } from '../../bench/support/postgres.js';

declare module 'vitest' {
  interface ProvidedContext {
    postgres?: string;
  }
}

/** The end-to-end tests run once on each database. */
export const ON_POSTGRES = inject('postgres') !== undefined;

export function newDatabase(): Promise<string> {
  return createDatabase(inject('postgres'));
}

/** An empty database that goes when the test ends. */
export async function tempDatabase(): Promise<string> {
  const url = await newDatabase();
  onTestFinished(() => dropDatabase(url));
  return url;
}

/** For a test that stops the server. */
export async function ownPostgres(): Promise<Postgres> {
  const postgres = await Postgres.create();
  onTestFinished(() => postgres.dispose());
  return postgres;
}
