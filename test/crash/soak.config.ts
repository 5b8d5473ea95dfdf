import { defineConfig } from 'vitest/config';

export default defineConfig({
  // No limit for a round: each wait inside it has its own.
  test: { include: ['test/crash/*.soak.ts'], testTimeout: 0, reporters: 'verbose' },
});
