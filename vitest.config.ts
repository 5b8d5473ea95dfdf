import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { findPostgres } from './bench/support/postgres.js';

// End-to-end tests start real servers, which is slow on a busy machine.
const timeouts = { testTimeout: 120_000, hookTimeout: 60_000 };
const CLUSTER = 'test/cluster/**/*.test.ts';

const onSqlite = {
  test: {
    ...timeouts,
    name: 'sqlite',
    include: ['src/**/*.test.ts', 'test/**/*.test.ts'],
    exclude: [CLUSTER],
  },
};

const onPostgres = {
  test: {
    ...timeouts,
    name: 'postgres',
    include: ['test/e2e/*.test.ts', CLUSTER],
    globalSetup: 'test/support/postgres-setup.ts',
  },
};

export default defineConfig({
  test: {
    globalSetup: 'test/support/announce.ts',
    projects: findPostgres() ? [onSqlite, onPostgres] : [onSqlite],
    // They also spend most of their time waiting, so two files at once pay even on two cores.
    maxWorkers: Math.max(2, Math.min(8, availableParallelism() - 1)),
  },
});
