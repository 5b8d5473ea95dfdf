import { defineConfig } from 'vitest/config';

export default defineConfig({ test: { include: ['test/releases/freeze.ts'], testTimeout: 120_000 } });
