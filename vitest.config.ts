import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['src/**/*.test.ts', 'test/**/*.test.ts'],
    globalSetup: 'test/browser/announce.ts',
    // End-to-end tests start real servers, which is slow on a busy machine.
    testTimeout: 120_000,
    hookTimeout: 60_000,
    // They also spend most of their time waiting, so two files at once pay even on two cores.
    maxWorkers: Math.max(2, Math.min(8, availableParallelism() - 1)),
  },
});
