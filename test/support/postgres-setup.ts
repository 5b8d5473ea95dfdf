import type { TestProject } from 'vitest/node';
import { Postgres } from '../../bench/support/postgres.js';

/** Vitest's global setup for the tests on PostgreSQL: one server, on which each test makes its own database. */
export default async function setUp(project: TestProject): Promise<() => Promise<void>> {
  const postgres = await Postgres.create();
  project.provide('postgres', postgres.url);
  return () => postgres.dispose();
}
